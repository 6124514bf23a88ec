"""Her persona's versions, and the patches that she has written."""

import asyncio

from hexflow.connectors.control import Items
from hexflow.home.files import as_text
from hexflow.runtime.engine import Engine
from hexflow.runtime.persona.editing import PersonaEditor

_MOST_PATCHES = 20


class Changes:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    async def persona_history(self) -> Items:
        editor = self._editor()
        versions, now = await asyncio.to_thread(lambda: (editor.versions(), editor.content()))
        yield {
            "file": str(self._engine.home.persona),
            "text": as_text(now),
            "trouble": self._engine.persona.trouble,
            "kept": editor.keeps_history,
            "versions": [
                {"id": v.id, "time": v.time.isoformat(), "message": v.message}
                | {"current": v.content == now}
                for v in versions
            ],
        }

    async def persona_diff(self, old: str, new: str | None = None) -> Items:
        yield await asyncio.to_thread(self._editor().diff, old, new)

    async def persona_rollback(self, revision: str) -> Items:
        _, changed = await asyncio.to_thread(self._editor().roll_back, revision)
        yield changed

    async def patches(self) -> Items:
        files = (self._engine.home.path / "patches").glob("*.*")
        for file in sorted(files, key=lambda file: -file.stat().st_mtime)[:_MOST_PATCHES]:
            yield {"file": str(file), "name": file.name, "diff": as_text(file.read_bytes())}

    def _editor(self) -> PersonaEditor:
        # The page itself says what the editor would tell a terminal.
        return PersonaEditor(self._engine.home, lambda notice: None)
