"""The chats that a home has."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime

from hexflow.home.database import json_array
from hexflow.memory.chats.tables import is_chat
from hexflow.memory.persona.characters import Characters
from hexflow.memory.store import Store
from hexflow.schemas.chats import IMPORTED, Begun, Titled
from hexflow.schemas.names import name_key
from hexflow.schemas.places import Place, place_of
from hexflow.schemas.talk import OWNER

MAIN_TITLE = "Main chat"
_FIRST_WORDS = 48
_FIRST_MESSAGES = (
    "SELECT value, (SELECT substr(body ->> '$.data.text', 1, 200) FROM messages "
    "WHERE conversation = value ORDER BY at, rowid LIMIT 1) FROM json_each(?)"
)


@dataclass(frozen=True)
class Chat:
    id: str
    """Its conversation."""
    title: str
    account: str
    """Whose it is. In a room, who began it."""
    character: str
    messages: int = 0
    """Those that people wrote in it, and the lines that were imported."""
    at: float = 0
    parent: str = ""
    """The conversation that it branched from, or that was imported."""

    @property
    def place(self) -> Place:
        return place_of(self.id)

    @property
    def is_main(self) -> bool:
        return self.place.kind == "private" and not self.place.chat

    @property
    def is_unopened(self) -> bool:
        """An imported chat gets a conversation of its own when it is first opened."""
        return self.id.startswith(IMPORTED)

    @property
    def conversations(self) -> tuple[str, ...]:
        """Those that are its alone."""
        return (self.id, self.parent) if self.parent.startswith(IMPORTED) else (self.id,)


def main_chat(account: str, character: str) -> Chat:
    return Chat(Place("private", account, character).conversation, MAIN_TITLE, account, character)


def all_chats(store: Store, characters: Characters) -> list[Chat]:
    """The one that was last spoken in comes first."""
    rows = store.rows("SELECT conversation, messages, at FROM chat_sizes")
    sizes = {conversation: (count, at) for conversation, count, at in rows if is_chat(conversation)}
    query = "SELECT key, value FROM commands WHERE type = ? ORDER BY rowid"
    titles = dict(store.rows(query, (Titled.TYPE,)))
    query = (
        "SELECT key, subject, value ->> 'time', ifnull(value ->> '$.data.inherits[0].conversation',"
        " '') FROM commands WHERE type = ?"
    )
    begun = {key: rest for key, *rest in store.rows(query, (Begun.TYPE,))}
    carried_on = {parent for *_, parent in begun.values() if parent.startswith(IMPORTED)}
    ids = ({*sizes, *begun, *titles}) - carried_on
    first_words = dict(store.rows(_FIRST_MESSAGES, (json_array(ids - titles.keys()),)))
    names = characters.names()

    def chat(id_: str) -> Chat:
        place, (count, at) = place_of(id_), sizes.get(id_, (0, 0))
        account, time, parent = begun.get(id_, ("", "", ""))
        character = place.character
        if id_.startswith(IMPORTED):
            account, character = OWNER, _namesake(names, id_, characters.default())
        elif parent.startswith(IMPORTED):
            imported, last = sizes.get(parent, (0, 0))
            count, at = count + imported, max(at, last)
        title = titles.get(id_) or _untitled(id_, parent, first_words.get(id_) or "")
        at = at or (datetime.fromisoformat(time).timestamp() if time else 0)
        account = place.id if place.kind == "private" else account
        return Chat(id_, title, account, character, count, at, parent)

    chats = (each for each in map(chat, ids) if each.character in names)
    return sorted(chats, key=lambda each: (-each.at, each.id))


def _namesake(names: Mapping[str, str], imported: str, default: str) -> str:
    wanted = name_key(imported.removeprefix(IMPORTED))
    return next((id_ for id_, name in names.items() if name_key(name) == wanted), default)


def _untitled(conversation: str, parent: str, first_message: str) -> str:
    """It is made anew each time, so an erasure of the message leaves none of it."""
    for each in (conversation, parent):
        if each.startswith(IMPORTED):
            return f"{each.removeprefix(IMPORTED)} (imported)"
    if not (place := place_of(conversation)).chat:
        return MAIN_TITLE
    # A story opens with an *action*, and a title is not shown as Markdown.
    words = " ".join(word.strip("*") or word for word in first_message.split())
    if len(words) > _FIRST_WORDS:
        words = words[:_FIRST_WORDS].rsplit(" ", 1)[0] + "…"
    words = words or ("New story" if place.is_story else "New chat")
    return f"Branch: {words}" if parent else words
