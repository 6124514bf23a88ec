"""Flags a long message that is nearly all capitals."""


def flag(text: str) -> str:
    letters = [c for c in text if c.isalpha()]
    capitals = [c for c in letters if c.isupper()]
    return "shouting" if len(letters) >= 20 and len(capitals) > 0.9 * len(letters) else ""


def test_only_shouting_is_flagged() -> None:
    assert flag("WHY IS NOBODY ANSWERING ME") == "shouting"
    assert flag("OK, NASA it is") == ""
