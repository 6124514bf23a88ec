"""What a chat service must offer for her replies to be delivered on it."""

from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Hashable, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Generic, TypeVar

from hexflow.connectors.bots.buttons import Buttons
from hexflow.connectors.bots.retry import RetryPolicy
from hexflow.schemas.control import describe
from hexflow.schemas.places import FIRST
from hexflow.schemas.talk import Reply

NO_ANSWER = "I have no answer to that one."

Chat = TypeVar("Chat", bound=Hashable)
"""The service's own address for a conversation."""


@dataclass(frozen=True)
class Outgoing:
    """A reply as far as it is written."""

    id: str
    text: str
    causes: tuple[str, ...]
    answers: str
    """The service's id for the last message that it answers."""
    reply: Reply | None = None
    """None while it is a draft."""
    aloud: bool = False
    """Whether it answers a voice note."""
    buttons: Buttons = ()
    redraw: str = ""
    """If it goes into the messages of an earlier take: the id of the take or choice that asks."""
    character: str = FIRST
    time: datetime | None = None
    """That of a first take, once it is whole."""

    @property
    def is_for_safety(self) -> bool:
        return self.reply is not None and self.reply.is_for_safety


@dataclass(frozen=True)
class Post:
    """One message, which fits the service's limit."""

    text: str
    nonce: str
    """The same at each try, so that the service can refuse a second copy."""
    answers: str = ""
    notifies: str = ""
    """The one account that it may ping."""
    part_of: Outgoing | None = None
    """None for words that are no reply."""
    buttons: Buttons = ()


@dataclass(frozen=True)
class Sent:
    id: str
    text: str = ""
    """What it shows, if that is known."""
    buttons: Buttons = ()


Request = Callable[[], Awaitable[Sent | None]]
"""It may be made again after a failure. What it gives goes on a receipt."""

Postscript = Callable[[Chat, Outgoing, Reply], Awaitable[Request | None]]
"""Prepares what follows a whole reply, if anything does."""


class Transport(ABC, Generic[Chat]):
    """It makes each request once and lets its errors out: `DeliveryLoop` does the rest."""

    source: str
    limit: int
    """The longest message, in UTF-16 units."""
    retries: RetryPolicy
    has_history = False
    """Whether `find` can read her messages back. If not, each gets a receipt on the log."""
    has_buttons = False
    """If so, a further take is shown in the place of the last. If not, it is posted."""
    typing_seconds = 5.0
    """How often `show_typing` is repeated."""
    filler = ""
    """Shown in a draft's surplus parts once the text has started over. Empty leaves them be."""
    no_chat = "it names no chat"
    """Why a reply fails when `chat_of` gives None."""

    def __init__(self) -> None:
        self.postscripts: dict[str, Postscript[Chat]] = {}
        """By the name on their receipts."""
        self.sayable: Callable[[Chat, str], str] = lambda chat, text: text
        """The text without the words that she never says in that chat."""
        self.objection: Callable[[Chat, Outgoing], str] = lambda chat, outgoing: ""
        """Why a reply may not be posted after all, if so."""

    @abstractmethod
    def chat_of(self, conversation: str) -> Chat | None:
        """None if she may not write there."""

    @abstractmethod
    async def post(self, chat: Chat, post: Post) -> Sent: ...

    async def edit(self, chat: Chat, sent: Sent, text: str, buttons: Buttons) -> Sent | None:
        """None if the text must be posted anew. Drafts need it, and `delete`."""
        return None

    async def show_buttons(self, chat: Chat, sent: Sent, buttons: Buttons) -> None:
        """Replace a message's buttons, and leave its text."""

    async def delete(self, chat: Chat, sent: Sent) -> None:
        """A message that is gone already is no failure."""

    async def delete_theirs(self, chat: Chat, source_id: str) -> bool:
        """Delete a person's message at their wish. False where a bot may not."""
        return False

    @abstractmethod
    async def introduce(
        self, chat: Chat, outgoing: Outgoing, newcomers: Mapping[str, bool]
    ) -> Sent | None:
        """Say that she is an AI, and ask for consent from each account that maps to True."""

    async def find(self, chat: Chat, outgoing: Outgoing) -> list[Sent]:
        """The parts of this reply that the chat's history holds, in order."""
        return []

    async def ready(self, chat: Chat, *, to_edit: bool) -> None:
        """Wait out the rate limit, so that a draft goes with the words written meanwhile."""

    async def show_typing(self, chat: Chat) -> None:
        """It raises nothing."""

    def limit_for(self, outgoing: Outgoing) -> int:
        """What is left of `limit` for a part of this reply."""
        return self.limit

    def text_of(self, reply: Reply) -> str:
        """What to post for a whole reply. If it is empty, nothing is posted."""
        if reply.resets:
            return reply.excuse
        return reply.text if reply.text.strip() or reply.outcome == "interrupted" else NO_ANSWER

    def escape(self, chat: Chat, text: str) -> str:
        """The text, so that the service takes none of it for a mention or for markup."""
        return text

    def mention(self, account: str) -> str:
        """What to put before a text to ping this account."""
        return ""

    def label(self, chat: Chat) -> str:
        return f"chat {chat}"

    def explain(self, error: Exception) -> str:
        """Name a failure without quoting the request or a secret."""
        return describe(error)
