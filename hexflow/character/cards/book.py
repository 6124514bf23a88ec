"""A card's `character_book`, to and from her lorebook."""

import re

from hexflow.character.cards.fields import given, section, text, texts
from hexflow.character.cards.files import Fields
from hexflow.character.cards.png import BadCard
from hexflow.character.persona import LORE_PATTERN, Lorebook, LoreEntry

_DECORATOR = re.compile(r"^@@+(\w+) *(.*)\n?", re.M)
# In the order of SillyTavern's `selectiveLogic`.
_LOGICS = ("any", "not_all", "none", "all")


def read_book(book: Fields) -> Lorebook:
    entries = [entry for entry in map(_read_entry, _entries(book)) if entry]
    options = given(
        budget=book.get("token_budget") or None, recursive=book.get("recursive_scanning")
    )
    return Lorebook.model_validate(options | {"entries": entries})


def write_book(lore: Lorebook, original: Fields) -> Fields:
    """Over the book that was imported, so that what she has no use for is kept."""
    before = read_book(original)
    sources = [(_read_entry(fields), fields) for fields in _entries(original)]
    blank = [fields for entry, fields in sources if entry is None]
    unused = [(entry, fields) for entry, fields in sources if entry and entry not in lore.entries]
    untouched = [(entry, fields) for entry, fields in sources if entry in lore.entries]

    def written(entry: LoreEntry) -> Fields:
        for place, (old, fields) in enumerate(untouched):
            if old == entry:
                del untouched[place]
                return {"extensions": {}, "use_regex": False} | fields
        for place, (old, fields) in enumerate(unused):
            if old.content == entry.content or old.keys == entry.keys:
                del unused[place]
                return _write_entry(entry, fields)
        return _write_entry(entry, {})

    book: Fields = {"extensions": {}, **original, "entries": [*map(written, lore.entries), *blank]}
    if lore.budget != before.budget:
        book["token_budget"] = lore.budget
    if lore.recursive != before.recursive:
        book["recursive_scanning"] = lore.recursive
    return book


def _entries(book: Fields) -> list[Fields]:
    entries = book.get("entries") or []
    entries = list(entries.values()) if isinstance(entries, dict) else entries
    if not (isinstance(entries, list) and all(isinstance(entry, dict) for entry in entries)):
        raise BadCard("its lorebook's `entries` must be a list of objects")
    return entries


def _read_entry(fields: Fields) -> LoreEntry | None:
    decorators = dict(reversed(_DECORATOR.findall(text(fields, "content"))))
    if not (content := _DECORATOR.sub("", text(fields, "content")).strip()):
        return None
    extensions = section(fields, "extensions")
    # SillyTavern sets `use_regex` on every entry, and means it only for keys between slashes.
    are_patterns = fields.get("use_regex") and "selectiveLogic" not in extensions

    def keys(name: str) -> list[str]:
        found = texts(fields, name)
        if isinstance(fields.get(name), str) and found and not are_patterns:
            return _listed(found[0])
        return [_as_pattern(key) if are_patterns else key for key in found]

    secondary = keys("secondary_keys") if fields.get("selective") else []
    is_forced = "activate" in decorators
    logic = extensions.get("selectiveLogic")
    return LoreEntry.model_validate(
        given(
            keys=keys("keys"),
            content=content,
            secondary_keys=secondary + _listed(decorators.get("additional_keys", "")),
            secondary_logic=_LOGICS[int(logic)] if logic in (1, 2, 3, "1", "2", "3") else None,
            exclude_keys=_listed(decorators.get("exclude_keys", "")),
            case_sensitive=fields.get("case_sensitive", extensions.get("case_sensitive")),
            constant=is_forced or fields.get("constant"),
            enabled=(is_forced or "dont_activate" not in decorators) and fields.get("enabled"),
            order=fields.get("insertion_order"),
            priority=fields.get("priority"),
        )
    )


def _write_entry(entry: LoreEntry, original: Fields) -> Fields:
    read = ("activate", "dont_activate", "additional_keys", "exclude_keys")
    decorators = _DECORATOR.finditer(text(original, "content"))
    lines = [found[0].strip() for found in decorators if found[1] not in read]
    if entry.exclude_keys:
        lines.append(f"@@exclude_keys {','.join(entry.exclude_keys)}")
    logic = {"selectiveLogic": _LOGICS.index(entry.secondary_logic)}
    return (
        {key: value for key, value in original.items() if key != "priority"}
        | given(priority=entry.priority)
        | {
            "keys": list(entry.keys),
            "content": "\n".join([*lines, entry.content]),
            "secondary_keys": list(entry.secondary_keys),
            "selective": bool(entry.secondary_keys),
            "use_regex": any(LORE_PATTERN.fullmatch(key) for key in entry.keys),
            "case_sensitive": entry.case_sensitive,
            "constant": entry.constant,
            "enabled": entry.enabled,
            "insertion_order": entry.order,
            "extensions": section(original, "extensions") | logic,
        }
    )


def _listed(keys: str) -> list[str]:
    return [key.strip() for key in keys.split(",") if key.strip()]


def _as_pattern(key: str) -> str:
    is_plain = not re.search(r"[\\^$.|?*+(\[]", key)
    return key if is_plain or LORE_PATTERN.fullmatch(key) else f"/{key}/"
