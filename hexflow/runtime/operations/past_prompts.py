"""`hexflow why --prompt`: a past prompt, with the version of the persona that it had."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from hexflow.character.persona import Persona, Turn, parse_persona
from hexflow.character.yaml_text import BadYaml
from hexflow.reply.prompt_records import digest, rebuilt
from hexflow.reply.window import shortened_openings
from hexflow.runtime.engine import Engine
from hexflow.runtime.persona.history import PersonaHistory
from hexflow.safety.kid_mode import opening_for_child
from hexflow.schemas.talk import Reply


def past_prompt(engine: Engine, reply_id: str) -> dict[str, Any]:
    (reply,) = engine.store.by_id(Reply, "replies", [reply_id])
    if (record := reply.data.trace.prompt) is None:
        why = "Its prompt was not recorded." if reply.data.trace.model else "No model wrote it."
        return {"prompt": [], "prompt_is_exact": False, "prompt_remark": why}
    opening = next((each for each in _openings(engine) if digest(each) == record.opening), ())
    prompt = rebuilt(engine.store, reply, record, opening)
    remarks = []
    if prompt.has_erasures:
        remarks.append("An erasure has changed this prompt.")
    if not prompt.has_persona:
        remarks.append("The persona that it began with is no longer in the home.")
    if not (prompt.is_exact or remarks):
        remarks.append("Part of this prompt was never stored.")
    return {
        "prompt": prompt.turns,
        "prompt_is_exact": prompt.is_exact,
        "prompt_remark": " ".join(remarks),
    }


def _openings(engine: Engine) -> Iterator[tuple[Turn, ...]]:
    for persona in _personas(engine):
        yield from shortened_openings(persona.opening())
        yield from shortened_openings(opening_for_child(persona.opening()))


def _personas(engine: Engine) -> Iterator[Persona]:
    yield engine.persona.current()
    for version in PersonaHistory(engine.home).versions():
        with suppress(BadYaml):
            yield parse_persona(version.content)
