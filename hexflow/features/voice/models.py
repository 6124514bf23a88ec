"""The models of her voice, each loaded when it is first needed."""

import asyncio
from collections.abc import Callable
from typing import TYPE_CHECKING

from hexflow.home.settings import VoiceSettings
from hexflow.schemas.control import describe

if TYPE_CHECKING:
    from hexflow.features.voice.hearing.recogniser import Recogniser
    from hexflow.features.voice.speaking.speaker import Speaker


class VoiceModels:
    def __init__(self, settings: VoiceSettings, say: Callable[[str], None]) -> None:
        self.settings = settings
        self.trouble: str | None = None
        self._say = say
        self._recogniser: Recogniser | None = None
        self._speaker: Speaker | None = None
        self._loading = asyncio.Lock()

    async def ready(self) -> None:
        await self.recogniser()
        await self.speaker()

    async def recogniser(self) -> "Recogniser":
        from hexflow.features.voice.hearing.recogniser import load_recogniser

        async with self._loading:
            if self._recogniser is None:
                self._recogniser = await asyncio.to_thread(
                    load_recogniser, self.settings, self._say
                )
        return self._recogniser

    async def speaker(self) -> "Speaker":
        from hexflow.features.voice.speaking.speaker import load_speaker

        async with self._loading:
            if self._speaker is None:
                self._speaker = await asyncio.to_thread(load_speaker, self.settings, self._say)
        return self._speaker

    def failed(self, what: str, error: Exception) -> None:
        if (line := f"She cannot {what}. {describe(error)}") != self.trouble:
            self._say(line)
        self.trouble = line
