"""What commands and the console can ask about skills."""

import asyncio
from dataclasses import asdict
from datetime import UTC, datetime
from typing import Any
from uuid import uuid4

from hexflow.connectors.control import Items
from hexflow.features.skills.checking import ENTRIES
from hexflow.features.skills.growing.drafts import PERSONA
from hexflow.reply.tool import Asker
from hexflow.runtime.engine import Engine
from hexflow.runtime.persona.editing import PersonaEditor
from hexflow.schemas.event import Event
from hexflow.schemas.skills import KEY
from hexflow.schemas.talk import OWNER, Message, private, well_formed


class SkillKeeping:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._workshop = engine.workshop

    async def skills(self) -> Items:
        for skill in await asyncio.to_thread(self._listed):
            yield skill

    async def skills_pending(self) -> Items:
        for proposal in await asyncio.to_thread(self._engine.review.waiting):
            yield asdict(proposal)

    async def skills_unlocked(self) -> Items:
        yield await asyncio.to_thread(self._workshop.unlocked)

    async def skills_log(self) -> Items:
        await asyncio.to_thread(self._workshop.shelf.current)
        for event in await asyncio.to_thread(self._workshop.shelf.trail):
            step = event.data.model_dump(include={"action", "name", "hash", "author"})
            yield {"time": event.time.isoformat(), **step}

    async def skill_propose(self, name: str, source: str) -> Items:
        yield asdict(await asyncio.to_thread(self._workshop.propose, well_formed(name), source))

    async def skill_approve(self, name: str, hash: str) -> Items:
        await asyncio.to_thread(self._engine.review.approve, name, hash)
        yield True

    async def skill_reject(self, name: str) -> Items:
        await asyncio.to_thread(self._engine.review.reject, name)
        yield True

    async def skill_rollback(self, name: str, hash: str | None = None) -> Items:
        """Given the hash of the version to undo, asking twice undoes only that one."""

        def once() -> str | None:
            if name == PERSONA:
                version, changed = PersonaEditor(self._engine.home, self._engine.say).undo()
                if changed:
                    self._workshop.audit("rolled back", PERSONA, version.id, "owner")
                return version.id
            with self._workshop.shelf.lock:
                skill = self._workshop.shelf.current().skills.get(name)
                if hash and not (skill and skill.hash == hash):
                    return skill.hash if skill else None
                return self._workshop.rollback(name)

        yield await asyncio.to_thread(once)

    async def skill_switch(self, name: str, on: bool) -> Items:
        await asyncio.to_thread(self._workshop.switch, name, on=on)
        yield True

    async def skill_run(self, name: str, text: str) -> Items:
        """As the owner, in private. A skill with no `run` is tried as a filter or a rule."""
        engine, run_id, audience = self._engine, uuid4().hex, private(OWNER)
        await engine.settle()
        skill = await asyncio.to_thread(self._workshop.shelf.skill, name)
        said = Message(
            text=well_formed(text),
            user=engine.settings.owner.name or OWNER,
            account=OWNER,
            conversation=KEY,
            audience=audience,
            source="terminal",
            source_id=run_id,
        )
        scope = engine.store.people().scope(audience, OWNER)
        asker = Asker(Event(run_id, datetime.now(UTC), KEY, said), scope, True, False)
        entry = next(entry for entry in ENTRIES if entry in skill.shape.entries)
        yield (await engine.skills.run(name, said.text, asker, entry)).text

    def _listed(self) -> list[dict[str, Any]]:
        shelf = self._workshop.shelf
        with shelf.lock:
            return [
                {
                    "name": name,
                    "state": ("on" if s.is_on else "off") if shelf.is_intact(s) else "changed",
                    "level": s.shape.level,
                    "version": len(s.versions),
                    "hash": s.hash,
                    "author": s.versions[-1].author,
                    "description": s.shape.description,
                    "command": f"!{name}" if s.shape.is_command else None,
                    "source": s.source,
                }
                for name, s in sorted(shelf.current().skills.items())
            ]
