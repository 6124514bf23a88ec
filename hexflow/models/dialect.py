"""The fields that a server turned out to reject, and how to do without them."""

import json
import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Any

from hexflow.models import sampling

_UNSUPPORTED = re.compile(
    r"unsupported|not support|unknown|unrecogni[sz]ed|not permitted|forbidden|deprecated|only"
)
_ABOUT_FORMAT = re.compile(r"response_format|json_schema|json_object|json mode|grammar|structured")
_ABOUT_REASONING = re.compile(r"reasoning|effort|think")
_REASONING_SWITCHES = ("chat_template_kwargs", "reasoning_effort")
_VAGUE = re.compile(rf"{_UNSUPPORTED.pattern}|invalid|bad request|unexpected|extra|additional")


@dataclass(frozen=True)
class Dialect:
    limit_field: str = "max_tokens"
    dropped: frozenset[str] = frozenset()
    json_mode: str | None = "json_schema"
    least_effort: str = "none"

    def translate(self, request: dict[str, Any]) -> dict[str, Any]:
        body = {field: value for field, value in request.items() if field not in self.dropped}
        body[self.limit_field] = body.pop("max_tokens")
        if "reasoning_effort" in body:
            body["reasoning_effort"] = self.least_effort
        if "response_format" in body and self.json_mode != "json_schema":
            schema = json.dumps(body.pop("response_format")["json_schema"]["schema"])
            *earlier, last = body["messages"]
            content = f"{last['content']}\n\nAnswer with JSON only, in this schema: {schema}"
            body["messages"] = [*earlier, {**last, "content": content}]
            if self.json_mode:
                body["response_format"] = {"type": self.json_mode}
        return body

    def after_rejection(
        self, sent: dict[str, Any], complaint: str, taken: Collection[str]
    ) -> "Dialect | None":
        """A dialect without what the server may object to. It has accepted the fields `taken`."""
        is_vague = _VAGUE.search(complaint.lower())
        suspects = (*_REASONING_SWITCHES, "stream_options") if is_vague else _REASONING_SWITCHES
        untried = (self.without(f) for f in suspects if f in sent and f not in taken)
        return self._without_the_named(sent, complaint.lower()) or next(untried, None)

    def _without_the_named(self, sent: dict[str, Any], complaint: str) -> "Dialect | None":
        if "stream_options" in sent and re.search("stream_options|include_usage", complaint):
            return self.without("stream_options")
        if "response_format" in sent and _ABOUT_FORMAT.search(complaint):
            weaker = "json_object" if self.json_mode == "json_schema" else None
            return replace(self, json_mode=weaker)
        if "chat_template_kwargs" in sent and "chat_template" in complaint:
            return self.without("chat_template_kwargs")
        if "reasoning_effort" in sent and _ABOUT_REASONING.search(complaint):
            if self.least_effort == "none" and re.search(r"\blow\b", complaint):
                return replace(self, least_effort="low")
            return self.without("reasoning_effort")
        if not _UNSUPPORTED.search(complaint):
            return None
        if "max_tokens" in sent and "max_completion_tokens" in complaint:
            return replace(self, limit_field="max_completion_tokens")
        for field in (*sampling.FIELDS, "seed"):
            if field in sent and re.search(rf"\b{field}\b", complaint):
                return self.without(field)
        return None

    def without(self, field: str) -> "Dialect":
        return replace(self, dropped=self.dropped | {field})
