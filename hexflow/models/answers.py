"""Reading what a model answered."""

import json
import re
from collections.abc import Mapping
from typing import Any

_FENCE = re.compile(r"```[a-zA-Z]*\s*(?=[\[{])")
_OPENING = re.compile(r"\{|\[(?=\s*[\]\[{\"\d-])")


def json_in(text: str) -> object:
    """The JSON in an answer, past any reasoning, prose or code fence. Raises ValueError."""
    decoder = json.JSONDecoder(strict=False)
    try:
        try:
            return decoder.decode(text)
        except ValueError:
            # Some templates open the think block in the prompt, so only its end is seen.
            answer = text.split("</think>", 1)[-1]
        if answer.lstrip().startswith("<think>"):
            raise ValueError("the answer ends inside its reasoning")
        if fence := _FENCE.search(answer):
            return decoder.raw_decode(answer, fence.end())[0]
        # Only the first opening counts: a later one may be a piece of an answer cut short.
        if opening := _OPENING.search(answer):
            return decoder.raw_decode(answer, opening.start())[0]
    except RecursionError:
        raise ValueError("the answer is nested too deeply") from None
    raise ValueError("the answer holds no JSON")


def closed_object(**properties: Mapping[str, Any]) -> dict[str, Any]:
    """The JSON Schema of an object with exactly these properties."""
    closed = {"required": list(properties), "additionalProperties": False}
    return {"type": "object", "properties": properties, **closed}
