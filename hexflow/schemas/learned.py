"""What she reads out of messages."""

from datetime import date, datetime
from typing import Literal

from pydantic import Field

from hexflow.schemas.event import Event, Frozen, Payload, derive_id
from hexflow.schemas.talk import Message, Placed, Text

FactType = Literal[
    "hobby", "work", "family", "preference", "location", "event", "relationship", "general"
]
Reader = Literal["rules", "llm", "person"]

ONE_OF_THEM = "?"
"""As the value of a retraction: one of the slot's values, without saying which."""


class Sentiment(Payload):
    """The feeling in the message in `caused_by`."""

    TYPE = "sentiment"

    sentiment: float = Field(ge=-1, le=1)
    emotions: tuple[str, ...] = Field(description="GoEmotions labels, the likeliest first.")


class Claim(Frozen):
    """One thing that a person says about their own life."""

    type: FactType
    text: str = Field(description="With the author left out: `works at the library`.")
    slot: str = Field(description="What it is about: `job`, `home`, `likes`, `cousin/job`.")
    value: str = Field(description="Normalised, so that equal slots and values are one fact.")
    exclusive: bool = Field(default=False, description="A new value ends the slot's old one.")
    retracts: bool = Field(
        default=False, description="It ends that value, or the whole slot if the value is empty."
    )
    once_true: bool = Field(default=False, description="What it retracts did hold: `I used to`.")
    replaces: str = Field(
        default="", description="A value that was a slip. What was told of it holds of this one."
    )
    who: str = Field(default="", description="The relative's name, to tell two sisters apart.")
    event_date: date | None = None
    confidence: float = Field(ge=0, le=1)
    importance: float = Field(ge=0, le=1)
    evidence: str = Field(description="The words of the message that say so.")


class Mistake(Frozen):
    """Words of a message, a summary or a reply's `written` that a correction has shown wrong."""

    event_id: str
    start: int
    end: int
    instead: Text = Field(description="What the language model is given in their place.")


class Assertion(Claim, Placed, Payload):
    """A claim made by the message in `caused_by`. Facts are folded from assertions."""

    TYPE = "fact"

    account: str
    user: str
    source_id: str
    reader: Reader
    corrects: tuple[Mistake, ...] = ()
    import_id: str = Field(default="", description="That of its message, which it may outlive.")
    plugin: str = Field(default="", description="The plugin whose rules read it, if not ours.")


class Reviewed(Payload):
    """The language model has read the message in `caused_by` for facts."""

    TYPE = "fact.reviewed"


class Summary(Placed, Payload):
    """What the messages or episodes in `caused_by` were about. Its time is that of the last.

    A story's is made of the summary before it, and of the messages and replies since.
    """

    TYPE = "summary"

    level: Literal["episode", "month", "story"]
    since: datetime
    accounts: tuple[str, ...] = Field(description="Who spoke.")
    text: Text


def asserted(
    message: Event[Message], claim: Claim, *, reader: Reader, plugin: str = ""
) -> Event[Assertion]:
    said = message.data
    assertion = Assertion(
        **dict(claim),
        conversation=said.conversation,
        audience=said.audience,
        account=said.account,
        user=said.user,
        source_id=said.source_id,
        reader=reader,
        import_id=said.import_id,
        plugin=plugin,
    )
    # An erased fact is known by its id, so a newer field must not change that.
    return message.causes(assertion, reader, claim.model_dump_json(exclude={"replaces"}))


def unlearned_mark(message_id: str) -> str:
    """What an erasure leaves if it takes a fact and not its message, which must teach no more."""
    return derive_id("unlearned", message_id)
