"""A card's `mes_example`, to and from pairs of turns."""

import re
from collections.abc import Iterable

from hexflow.character.persona import Example

_SILENCE = "…"
_TAG = re.compile(r"\A\[[a-z]{2,20}\] *(?=\S)")


def read_examples(dialogue: str, names: Iterable[str]) -> list[Example]:
    hers = "|".join([r"\{\{char\}\}", "<bot>", "<char>", *map(re.escape, filter(None, names))])
    speaker = re.compile(rf"^ *(?:({hers})|\{{\{{user\}}\}}|<user>|you|user) *[:：]", re.I | re.M)
    pairs: list[list[str]] = []
    for block in re.split("<start>", dialogue, flags=re.I):
        # What comes before any speaker is usually a sample of her voice.
        parts, first = ["char", *speaker.split(block)], len(pairs)
        for is_hers, words in zip(parts[::2], parts[1::2], strict=True):
            if not words.strip():
                continue
            if len(pairs) == first or (not is_hers and pairs[-1][1]):
                pairs.append(["", ""])
            side = 1 if is_hers else 0
            pairs[-1][side] = f"{pairs[-1][side]}\n{words.strip()}".strip()
    return [Example(user=user or _SILENCE, reply=reply) for user, reply in pairs if reply]


def write_examples(examples: Iterable[Example]) -> str:
    """Without her emotion tags, which another program would show."""
    return "\n".join(
        f"<START>\n{{{{user}}}}: {example.user}\n{{{{char}}}}: {_TAG.sub('', example.reply)}"
        for example in examples
    )
