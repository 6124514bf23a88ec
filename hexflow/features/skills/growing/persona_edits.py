"""Level 1: an edit of one field of her persona. The rest of the file stays byte for byte."""

import json
from typing import Literal, get_args

import yaml
from pydantic import ValidationError

from hexflow.character.persona import Persona, Turn, Words, parse_persona
from hexflow.errors import UsageError
from hexflow.models.answers import json_in
from hexflow.schemas.event import Frozen

Hers = Literal["personality", "style", "likes", "dislikes", "greetings"]
"""All that she may edit. Every other field, a future one too, is a core value."""
HERS: tuple[str, ...] = get_args(Hers)
ONLY_HERS = f"I may edit only my {', '.join(HERS)}. The rest are my core values."

SCHEMA = {
    "type": "object",
    "properties": {
        "field": {"enum": [*HERS, "other"]},
        "action": {"enum": ["add", "remove", "replace"]},
        "text": {"type": "string"},
    },
    "required": ["field", "action", "text"],
}


class Edit(Frozen):
    field: Hers
    action: Literal["add", "remove", "replace"]
    text: Words


def prompt(persona: Persona, what: str) -> list[Turn]:
    now = json.dumps(persona.model_dump(include=set(HERS)), ensure_ascii=False)
    system = (
        "Turn the request into one edit of a character's description. Answer in JSON: the field, "
        "the action (add, remove or replace) and the text. For her name or values the field is "
        '"other". For example: {"field": "dislikes", "action": "add", "text": "early mornings"}'
    )
    return [
        {"role": "system", "content": system},
        {"role": "user", "content": f"Now: {now}\nRequest: {what}"},
    ]


def edit_in(answer: str) -> Edit:
    try:
        return Edit.model_validate(json_in(answer))
    except (ValueError, ValidationError):
        raise UsageError(f"I found no edit that I may make. {ONLY_HERS}") from None


def edited(text: str, edit: Edit) -> str:
    before = parse_persona(text.encode())
    value = _value(getattr(before, edit.field), edit)
    if value == getattr(before, edit.field):
        raise UsageError(f"That would leave my {edit.field} as before.")
    plain = list(value) if isinstance(value, tuple) else value
    entry = f"{edit.field}: {json.dumps(plain, ensure_ascii=False)}"
    after = _with_entry(text, edit.field, entry)
    try:
        is_exact = parse_persona(after.encode()) == before.model_copy(update={edit.field: value})
    except UsageError:
        is_exact = False
    if not is_exact:
        raise UsageError("I can't edit just that field in this file. Use `hexflow persona edit`.")
    return after


def _value(old: str | tuple[str, ...], edit: Edit) -> str | tuple[str, ...]:
    if isinstance(old, str):
        wordings = {"add": f"{old.strip()} {edit.text}", "remove": old.replace(edit.text, "")}
        return wordings.get(edit.action, edit.text).strip()
    others = tuple(item for item in old if item.casefold() != edit.text.casefold())
    added = old if others != old else (*old, edit.text)
    return {"add": added, "remove": others}.get(edit.action, (edit.text,))


def _with_entry(text: str, field: str, entry: str) -> str:
    root = yaml.compose(text, yaml.SafeLoader)
    for key, value in root.value if root else ():
        if key.value == field:
            # A list of dashes ends where the next key begins, after that key's comments.
            is_dashed = isinstance(value, yaml.SequenceNode) and not value.flow_style
            end = (value.value[-1] if is_dashed else value).end_mark.index
            return text[: key.start_mark.index] + entry + text[len(text[:end].rstrip()) :]
    return f"{text.rstrip()}\n\n{entry}\n"
