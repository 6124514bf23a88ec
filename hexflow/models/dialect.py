"""The standard fields that a server turned out to reject, and how to do without them."""

import json
import re
from dataclasses import dataclass, replace
from typing import Any

from hexflow.models import sampling

_UNSUPPORTED = re.compile(
    r"unsupported|not support|unknown|unrecogni[sz]ed|not permitted|forbidden|deprecated|only"
)
_ABOUT_FORMAT = re.compile(r"response_format|json_schema|json_object|json mode|grammar|structured")


@dataclass(frozen=True)
class Dialect:
    limit_field: str = "max_tokens"
    dropped: frozenset[str] = frozenset()
    json_mode: str | None = "json_schema"

    def translate(self, request: dict[str, Any]) -> dict[str, Any]:
        body = {field: value for field, value in request.items() if field not in self.dropped}
        body[self.limit_field] = body.pop("max_tokens")
        if "response_format" in body and self.json_mode != "json_schema":
            schema = json.dumps(body.pop("response_format")["json_schema"]["schema"])
            *earlier, last = body["messages"]
            content = f"{last['content']}\n\nAnswer with JSON only, in this schema: {schema}"
            body["messages"] = [*earlier, {**last, "content": content}]
            if self.json_mode:
                body["response_format"] = {"type": self.json_mode}
        return body

    def after_rejection(self, sent: dict[str, Any], complaint: str) -> "Dialect | None":
        """A dialect without what the server complained of, if it named something optional."""
        complaint = complaint.lower()
        if "response_format" in sent and _ABOUT_FORMAT.search(complaint):
            weaker = "json_object" if self.json_mode == "json_schema" else None
            return replace(self, json_mode=weaker)
        if not _UNSUPPORTED.search(complaint):
            return None
        if "max_tokens" in sent and "max_completion_tokens" in complaint:
            return replace(self, limit_field="max_completion_tokens")
        for field in (*sampling.FIELDS, "seed"):
            if field in sent and re.search(rf"\b{field}\b", complaint):
                return replace(self, dropped=self.dropped | {field})
        return None
