"""The research tool: who may use it, and what she says to those who may not."""

import asyncio
from collections.abc import Callable
from importlib import import_module
from importlib.util import find_spec

from hexflow.home.settings import ResearchSettings
from hexflow.language.english.tool_requests import mentions_memory, needs_the_web, wants_research
from hexflow.memory.store import Store
from hexflow.reply.tool import Asker, Result, Tool, Use, texts
from hexflow.schemas.inner import Nature


def research_tool(store: Store, nature: Callable[[str], Nature]) -> Tool:
    settings = store.settings.research

    async def run(use: Use) -> Result:
        if refusal := _refusal(settings, use.asker):
            return Result(refusal, verbatim=True)
        # In a thread, since its libraries take a second to load.
        inquiry = await asyncio.to_thread(import_module, "hexflow.features.tools.research.inquiry")
        result: Result = await inquiry.inquire(use, store, nature(use.asker.message.data.character))
        return result

    def is_for(asker: Asker) -> bool:
        """Whoever may not use it is told so, but only if they asked in so many words."""
        return not _refusal(settings, asker) or wants_research(asker.text[:2000])

    def barred(asker: Asker) -> str:
        """A "look up what I told you" needs no web."""
        return "" if mentions_memory(asker.text[:2000]) else _refusal(settings, asker)

    return Tool(
        "research",
        "searches the web, or reads the address that they gave",
        texts(query="What to find out, in a few words"),
        run,
        lambda text: wants_research(text) or (settings.enabled and needs_the_web(text)),
        doing="Looking it up",
        is_for=is_for,
        barred=barred,
    )


def _refusal(settings: ResearchSettings, asker: Asker) -> str:
    if asker.for_child:
        return "I don't go on the web here, so I can't look that up. A grown-up could help you."
    if not settings.enabled:
        off = "I can't look that up: research is switched off."
        how = "Set `research.enabled = true` in config.toml and restart me."
        return f"{off} {how}" if asker.is_owner else off
    if settings.who == "owner" and not asker.is_owner:
        return "I can't look that up: I only go on the web for my owner."
    if not all(map(find_spec, ("ddgs", "playwright", "protego", "trafilatura"))):
        return (
            "I can't look that up: research is not installed. `uv sync --extra research` adds it."
        )
    return ""
