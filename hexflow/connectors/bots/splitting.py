"""Cutting a reply into messages that a chat service accepts."""

import re
import unicodedata

# Discord opens and closes a block at any three backticks, not only at the start of a line.
_FENCE = re.compile(r"```(?:([\w+#.-]{1,20})(?=\r?\n))?", re.ASCII)
_CLOSING = "\n```"
_LEADING_FENCE = re.compile(r" *```\n?")
_PROSE_BOUNDARIES = tuple(
    re.compile(pattern) for pattern in (r"\n\n", r"\n", r"(?<=[.!?…]) |(?<=[。！？])", r" ")
)
_JOINERS = "\u200d\ufe0f"


def split(text: str, *, limit: int, unfinished: bool = False) -> list[str]:
    """A finished text that fits is left as it is. Otherwise each part closes its code block."""
    if not unfinished and _width(text) <= limit:
        return [text] if text.strip() else []
    parts, opening = [], ""
    while _width(whole := _closed(opening + text)) > limit:
        window = _fitting(opening + text, limit - len(_CLOSING))
        end, resume = _boundary(window, opening + text, floor=len(opening))
        head, text = window[:end], text[resume - len(opening) :]
        parts.append(_closed(head))
        opening = ""
        if fence := _open_fence(head):
            if closing := _LEADING_FENCE.match(text):
                text = text[closing.end() :]
            elif text:
                opening = f"{fence[0]}\n"
    return [part for part in [*parts, whole] if part.strip()]


def _boundary(window: str, text: str, *, floor: int) -> tuple[int, int]:
    """Where a part ends, and where the next one starts. Both lie after `floor`."""
    if fence := _open_fence(window):
        line_end = text.rfind("\n", 0, len(window) + 1)
        if line_end > max(fence.end(), floor):
            return line_end, line_end + 1
        if fence.start() > floor:
            return len(window[: fence.start()].removesuffix("\n")), fence.start()
    else:
        after_code = max((fence.end() for fence in _FENCE.finditer(window)), default=0)
        for boundary in _PROSE_BOUNDARIES:
            start = max(after_code, len(window) // 2, floor + 1)
            if found := list(boundary.finditer(window, start)):
                return found[-1].span()
        if (line_end := window.rfind("\n")) >= max(after_code, floor + 1):
            return line_end, line_end + 1
    ends = range(len(window), max(len(window) // 2, floor), -1)
    end = next((end for end in ends if _separable(text[end - 1], text[end : end + 1])), len(window))
    return end, end


def _separable(before: str, after: str) -> bool:
    if not after:
        return True
    is_joined = before == "\u200d" or after in _JOINERS or unicodedata.combining(after)
    return not (is_joined or before == after == "`")


def _open_fence(text: str) -> re.Match[str] | None:
    fences = list(_FENCE.finditer(text))
    return fences[-1] if len(fences) % 2 else None


def _closed(text: str) -> str:
    return text + _CLOSING if _open_fence(text) else text


def _width(text: str) -> int:
    """UTF-16 units: the larger of the counts that a service may mean by a character."""
    return len(text.encode("utf-16-le")) // 2


def _fitting(text: str, width: int) -> str:
    return text[:width].encode("utf-16-le")[: 2 * width].decode("utf-16-le", "ignore")
