"""Changes that keep most of an input's syntax, and so reach further than flipped bits do."""

import re

_TOKEN = re.compile(rb'"(?:[^"\\\n]|\\.)*"|[\[{][^\[\]{}]*[\]}]|[\w.+\x80-\xff-]+|.', re.S)
_VALUES = (
    *("null", "true", "0", "-1", "1.0", "1e999", "NaN", "9" * 30, "9" * 5000, "[]", "{}", "[[]]"),
    *('[{"a": null}]', '""', '" "', r'"\ud800"', r'"\u0000"', r'"a\nb"', r'"\u0085"', '"²"', '"٣"'),
    *('"0001-01-01T00:00:00+23:59"', '"9999-12-31T23:59:59-23:59"', '"{{char}}"', '"/(/"'),
    *("!!bool a", "!!int", "!!timestamp a", "!!binary a", "2025-13-45", "[" * 1500),
)
_MARKS = (
    *'\n\r\t\0 "\\,;:.[]{}()<>*`#&!?-',
    *("```", "```py\n", "<think>", "</think>", "[happy]", "\ufeff", "\u200d", "\u2028", "İ", "🙂"),
)


def mutated(content, chance):
    """One token is replaced, dropped, repeated, or has another put before it."""
    tokens = _TOKEN.findall(content) or [b""]
    place = chance.randrange(len(tokens))
    token, other = tokens[place], chance.choice(tokens)
    value, mark = chance.choice(_VALUES).encode(), chance.choice(_MARKS).encode()
    changes = (value, value, other, b"", token * 2, mark + token, token[:-1] + mark + token[-1:])
    tokens[place] = chance.choice(changes)
    return b"".join(tokens)
