"""What people say to her, and what she says back."""

import itertools
import os
import re
import time
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field

from hexflow.chat_services import CHAT_SERVICES
from hexflow.errors import UsageError
from hexflow.schemas.attachments import Attachment
from hexflow.schemas.event import Event, Frozen, Payload, derive_id
from hexflow.schemas.places import FIRST, Place, place_of

MAX_MESSAGE_CHARACTERS = 32_000
PATIENCE_SECONDS = 45
"""How long a program, unlike a person, is kept waiting for a model that is away."""
CUT_MARK = "[cut off]"
OWNER = "owner"
"""The account of whoever sits at the terminal."""
TERMINAL = "terminal"
"""The source of what is typed there."""
SERVICES = tuple(f"{service}:" for service in (*CHAT_SERVICES, "plugin"))
"""How the accounts and conversations of each chat service start."""
REMARK = "remark"
"""The occasion of a reply that she makes on something that she has just noticed."""
BUDGET = "budget"
"""The occasion of word to the owner that a budget is running out."""
REMOVAL = "removal"
"""The occasion of word to the owner that she is no longer in a server."""
OWNER_NOTICES = (BUDGET, REMOVAL)
SHOWN_WITHIN = {REMARK: timedelta(minutes=2), BUDGET: timedelta(hours=12)}
"""By occasion: a reply that nobody has read by then is never shown."""
CUE_MARK = "@cue"
"""Ends the source id of a message that has her join in unasked."""

Origin = Literal["live", "import", "replay"]
Outcome = Literal["answered", "interrupted", "declined"]
Casing = Literal["lower", "title", "upper"]
Guarding = Literal["", "crisis", "worry", "deflected", "filtered"]

_ARRIVALS = itertools.count()
_SURROGATE = re.compile("[\ud800-\udfff]")


class TooLong(UsageError):
    pass


def well_formed(text: str) -> str:
    """Join surrogate pairs, and replace lone halves, which UTF-8 cannot hold."""
    if text.isascii() or not _SURROGATE.search(text):
        return text
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


Text = Annotated[str, BeforeValidator(lambda v: well_formed(v) if isinstance(v, str) else v)]


class Placed(Frozen):
    """Where something was said, and who may hear of it again."""

    conversation: Text
    audience: Text = Field(
        description="`private:<account>` or `room:<id>`. Before the colon may stand "
        "`/<character>`, unless it is the home's first, and then `/<story>`."
    )

    @property
    def character(self) -> str:
        return place_of(self.audience).character

    @property
    def in_story(self) -> bool:
        return place_of(self.audience).is_story

    def with_character(self, character: str) -> Self:
        """In the same conversation, as a chat service's is for every character."""
        place = replace(place_of(self.audience), character=character)
        return self.model_copy(update={"audience": place.audience})

    def moved_to(self, place: Place) -> Self:
        there = {"conversation": place.conversation, "audience": place.audience}
        return self.model_copy(update=there)


class Message(Placed, Payload):
    """Something that a person said."""

    TYPE = "message"

    source: str = Field(description="The connector or importer, such as `discord`.")
    source_id: Text = Field(description="The message's id at its source.")
    account: Text = Field(description="`owner`, `name:<name>`, or a service's, as `discord:<id>`.")
    user: Text = Field(description="The author's name, as the source showed it.")
    text: Text
    origin: Origin = "live"
    server: str = Field(default="", description="The community that it was said in, if any.")
    import_id: str = Field(default="", description="The import that added it, if one did.")
    addressed: bool = Field(default=True, description="Whether it speaks to her.")
    replies_to: Text = Field(default="", description="Whom else it replies to, by name.")
    keep: bool = Field(default=True, description="If false: never indexed, and gone in 24 hours.")
    manner: str = Field(default="", description="How it sounded, if spoken and remarkable.")
    backdrop: str = Field(default="", description="`music` or `noise`, if that was behind it.")
    linger: float = Field(
        default=0, ge=0, le=30, description="Seconds for which its author may yet add to it."
    )
    pictures: int = Field(default=0, description="How many came with it, and are not stored.")
    attachments: tuple[Attachment, ...] = Field(default=(), description="The files that are.")
    enclosures: int = Field(
        default=0, description="How many forwards, polls and stickers it had. None is stored."
    )
    bot: bool = Field(
        default=False, description="A bot's, a character's or forwarded words. They teach no facts."
    )


class Recalled(Frozen):
    id: str
    score: float


class Feeling(Frozen):
    """Her mood and closeness when a message arrived. A value is null while its system is off."""

    valence: float | None = None
    arousal: float | None = None
    label: str | None = None
    closeness: float | None = Field(default=None, description="The relationship's score.")


class LineRecord(Frozen):
    """A line of her note. What it quotes is `[place in sources, start, end]`, never the words.

    A fourth item gives the letter case, where that differs.
    """

    sources: tuple[str, ...] = ()
    parts: tuple[str | tuple[int, int, int] | tuple[int, int, int, Casing], ...]


class TurnRecord(Frozen):
    messages: tuple[str, ...]
    most_tokens: int = Field(default=0, description="What they were cut to, if they were.")
    note: tuple[LineRecord, ...] = ()


class PromptRecord(Frozen):
    """What a prompt added to its window, for `hexflow why --prompt`."""

    opening: str = Field(description="A hash of the persona's turns.")
    window: str = Field(description="The id of the window's first reply.")
    place: int = Field(description="How many of the window's turns earlier replies have recorded.")
    head: tuple[LineRecord, ...] = ()
    turns: tuple[TurnRecord, ...]


class Trace(Frozen):
    """How a reply came about. It holds ids and a hash, so that an erasure leaves no copy."""

    model: str = ""
    prompt_hash: str = ""
    prompt: PromptRecord | None = None
    prompt_tokens: int = Field(
        default=0, description="As the server counted it, or else estimated. So is the next."
    )
    reply_tokens: int = 0
    recalled: tuple[Recalled, ...] = ()
    feeling: Feeling | None = None
    milliseconds: dict[str, float] = Field(default_factory=dict, description="Time by stage.")


class Reply(Placed, Payload):
    """A take of her answer to the messages in `caused_by`.

    Its id derives from the first of them or, for a later take, from the retry.
    """

    TYPE = "reply"

    source: str = Field(description="The connector that delivers it.")
    source_id: Text = Field(description="The id, at the source, of the last message answered.")
    text: Text = Field(description="What people see. Empty if she declined.")
    written: Text = Field(default="", description="As the model wrote it, with tags.")
    emotions: tuple[str, ...] = ()
    outcome: Outcome = "answered"
    cut: bool = Field(default=False, description="It broke off, and `text` ends with a mark.")
    retry: str = Field(default="", description="The id of the retry, unless it is the first take.")
    continues: str = Field(default="", description="The take whose words it begins with, if any.")
    edited: bool = Field(default=False, description="The person whom she answered wrote it.")
    reason: Text = Field(default="", description="Why she declined. It is meant for the owner.")
    resets: datetime | None = Field(
        default=None, description="If she declined for want of budget: when there is more."
    )
    excuse: Text = Field(default="", description="Her words for that, unless she has said them.")
    origin: Origin = "live"
    keep: bool = True
    trace: Trace = Trace()
    occasion: str = Field(
        default="", description="The kind of plan, if a timer caused it and no message did."
    )
    recipient: Text = Field(default="", description="The account that a timer had her write to.")
    about: str = Field(default="", description="The server that a notice to the owner is about.")
    offers_to_erase: tuple[str, ...] = Field(default=(), description="What a yes would erase.")
    guard: Guarding = Field(default="", description="How a safety rule shaped it, if one did.")
    introduction: Text = Field(
        default="", description="Word that she is an AI that remembers, to show beside the text."
    )
    newcomers: tuple[Text, ...] = Field(default=(), description="The accounts that it is for.")

    @property
    def is_for_safety(self) -> bool:
        """Whether it answers someone who is, or may be, in danger."""
        return self.guard in ("crisis", "worry")


class Partial(Payload):
    """A reply as far as it is written. If the model fails midway, the text starts again."""

    TYPE = "reply.partial"

    reply_id: str
    source: str
    text: Text
    emotion: str = Field(default="", description="The one that it opens with.")
    emotions: tuple[tuple[int, str], ...] = Field(
        default=(), description="Each, after the place in `text` from which it holds."
    )
    doing: Text = Field(default="", description="What she is busy with, while there is no text.")
    aloud: bool = Field(default=False, description="Whether it is to be spoken.")
    last: bool = Field(default=False, description="Whether a spoken one is now whole.")

    def emotion_at(self, place: int) -> str:
        """That of the words which come next."""
        place = len(self.text) - len(self.text[place:].lstrip())
        return next((word for at, word in reversed(self.emotions) if at <= place), self.emotion)

    @property
    def shown(self) -> str:
        """For a chat that can edit its message."""
        return self.text or (self.doing and f"{self.doing}…")


class Notice(Payload):
    """Word that a reply is held up. The messages in `caused_by` are still owed an answer."""

    TYPE = "reply.notice"

    reply_id: str
    source: str
    text: Text = Field(description="Her words. Empty if she has already said so here.")
    reason: Text = Field(description="The technical cause. It is meant for the owner.")


class Delivery(Payload):
    """The reply in `caused_by` has left the outbox."""

    TYPE = "delivery"

    source: str
    failure: str = Field(default="", description="Why it can never be delivered, if so.")
    posted: tuple[str, ...] = Field(default=(), description="The ids of its parts at the source.")


class Posted(Payload):
    """A receipt: a chat service has taken a part of the reply whose id is the key."""

    TYPE = "posted"

    part: str = Field(
        description="The number of a piece of text, `introduction`, `voice`, `edit` for her "
        "question about an edit, or `choice` once the chat shows a choice."
    )
    message: str = Field(
        description="Its id at the service, as `telegram:<chat>:<message>`, or the choice's. "
        "Empty for a part that was removed."
    )


def named_account(name: str) -> str:
    return f"name:{name}"


def is_account(name: str) -> bool:
    return name.startswith(("name:", *SERVICES))


def private(account: str) -> str:
    return f"private:{account}"


def room(room_id: str) -> str:
    return f"room:{room_id}"


def is_private(audience: str) -> bool:
    return place_of(audience).kind == "private"


def message_event(message: Message, *, at: datetime) -> Event[Message]:
    """Admit a message. The offset of `at` is taken as its author's zone."""
    if len(message.text) > MAX_MESSAGE_CHARACTERS:
        raise TooLong(
            f"The message has {len(message.text):,} characters, and the limit is "
            f"{MAX_MESSAGE_CHARACTERS:,}. Send it in parts."
        )
    offset = at.utcoffset() or timedelta()
    # No zone of today has such an offset, and SQLite cannot read it.
    if abs(offset) > timedelta(hours=14) or offset % timedelta(minutes=1):
        at = at.astimezone(UTC)
    event_id = derive_id(Message.TYPE, message.conversation, message.source_id)
    return Event(event_id, at, message.conversation, message)


def reply_id(request_id: str) -> str:
    """The request is the first message that it answers, or a retry."""
    return derive_id(Reply.TYPE, request_id)


def local_message(
    *,
    source: str,
    source_id: str,
    user: str,
    account: str,
    text: str,
    room_id: str | None = None,
    character: str = FIRST,
    chat: str = "",
) -> Message:
    """A message from the terminal, HTTP or a transcript: in a room, or else in private."""
    if room_id is not None and room_id.startswith(reserved := ("private:", *SERVICES)):
        raise UsageError(f"A conversation's id may not start with any of {', '.join(reserved)}")
    if room_id is not None and place_of(room_id).start != "room:":
        raise UsageError("A conversation's id may not look like `private/…:` or `room/…:`.")
    place = Place("private", account) if room_id is None else Place("room", room_id)
    place = replace(place, character=character, chat=chat)
    return Message(
        source=source,
        source_id=source_id,
        account=account,
        user=user,
        text=text,
        conversation=place.conversation,
        audience=place.audience,
    )


def arrival_id() -> str:
    """An id for a message whose source gives it none: when and where it came in."""
    return f"{time.time_ns():x}-{os.getpid():x}-{next(_ARRIVALS)}"


def addition(shown: str, text: str) -> str:
    """What to add to a stream that cannot take back what it has shown."""
    if text.startswith(shown):
        return text[len(shown) :]
    kept, mark, rest = text.partition(CUT_MARK)
    if mark and shown.startswith(kept.rstrip("`\n ")):
        return f"\n{mark}{rest}"
    return "" if shown.startswith(text) else f"\n{text}"
