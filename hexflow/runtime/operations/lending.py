"""The operations behind `hexflow mcp`, each for one person or for the whole home."""

import asyncio
from typing import Any

from hexflow.connectors.control import Items
from hexflow.errors import HexflowError, UsageError
from hexflow.memory.facts import fact_records
from hexflow.runtime.engine import Engine
from hexflow.schemas.talk import OWNER, local_message, message_event, private, well_formed

_SOURCE = "mcp"


class Lending:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    async def lend_recall(self, user: str | None, query: str, k: int) -> Items:
        person = None if user is None else await self._person(user)
        scope = self._engine.store.people().scope(private(person), person) if person else None
        yield await self._engine.search(well_formed(query), k, None, None, scope)

    async def lend_facts(self, user: str | None, about: str | None, past: bool) -> Items:
        await self._engine.settle()
        store = self._engine.store
        persons = None if about is None else store.persons_called(about)
        if user is not None:
            person = await self._person(user)
            persons = [person] if persons is None or person in persons else []
        facts: list[dict[str, Any]] = []
        if persons != []:
            facts = await asyncio.to_thread(fact_records, store, persons, past=past)
        yield {"facts": facts}

    async def lend_remember(self, user: str | None, text: str, source_id: str) -> Items:
        """As an imported message: she does not answer it or act on it, and it can be forgotten."""
        engine = self._engine
        person = OWNER if user is None else await self._person(user)
        is_local = person == OWNER or person.startswith("name:")
        if not (agreed := engine.store.consent(person)) and (agreed is False or not is_local):
            raise HexflowError("Nothing was saved, since they have not agreed to be remembered.")
        if not text.strip():
            raise UsageError("Nothing was saved, since the text was empty.")
        name = engine.settings.owner.name if person == OWNER else engine.store.names()[person]
        said = local_message(
            source=_SOURCE, source_id=source_id, user=name, account=person, text=text
        ).model_copy(update={"origin": "import", "addressed": False})
        event = message_event(said, at=engine.hub.now())
        await engine.hub.submit(event)
        await engine.settle()
        yield {"id": event.id}

    async def _person(self, name: str) -> str:
        if name in (OWNER, self._engine.settings.owner.name):
            return OWNER
        await self._engine.settle()
        persons = self._engine.store.persons_called(name)
        if len(persons) > 1:
            raise UsageError(f"Several are called {name}. Give --user one of {', '.join(persons)}.")
        if not persons:
            raise UsageError(f"She knows nobody called {name}. Check --user.")
        return persons[0]
