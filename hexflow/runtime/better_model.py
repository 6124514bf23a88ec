"""Tells a home, once, that its machine can run a better model than the one that it has."""

from collections.abc import Callable
from contextlib import suppress

from hexflow.errors import HexflowError
from hexflow.home.folder import Home
from hexflow.models.llm import Llm


async def tell_of_a_better_model(home: Home, llm: Llm, say: Callable[[str], None]) -> None:
    if not llm.is_embedded:
        return
    with suppress(HexflowError, OSError):
        model = await llm.info()
        if model.better and not (told := home.path / f".told-of-{model.better}").exists():
            say(
                f"She runs on {model.name}. This machine can run {model.better}, which talks and "
                "remembers much better: `hexflow models fetch` gets it, for her next start."
            )
            told.touch()
