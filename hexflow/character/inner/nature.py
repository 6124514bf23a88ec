"""The part of her persona that her inner life starts from."""

from collections.abc import Iterable

from hexflow.character.persona import Persona
from hexflow.schemas.inner import Mood, Nature, System

_TASTE = 0.8


def nature_of(
    persona: Persona, systems: Iterable[System], *, zone: str, quiet: tuple[int, int], cap: int
) -> Nature:
    return Nature(
        systems=tuple(systems),
        baseline=Mood(**dict(persona.baseline)),
        traits=persona.traits,
        goals=persona.goals,
        tastes={taste.lower(): _TASTE for taste in persona.likes}
        | {taste.lower(): -_TASTE for taste in persona.dislikes},
        beliefs=persona.beliefs,
        lines={kind.replace("_", "-"): lines for kind, lines in persona.lines},
        zone=zone,
        quiet_from=quiet[0],
        quiet_until=quiet[1],
        daily_cap=cap,
    )
