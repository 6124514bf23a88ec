"""Reads the YAML that an owner types, and names the line that is wrong."""

import re
from collections.abc import Hashable
from typing import Any, TypeVar

import yaml
from pydantic import BaseModel, ValidationError

from hexflow.errors import UsageError

M = TypeVar("M", bound=BaseModel)

# Text that is pasted from a web page has them, and they look like any other space.
_HARD_SPACE = re.compile(r"^ *(?:-|[\w-]+:)?\xa0", re.M)
# What aliases may stand for in all, in characters. A value costs as much to check as a hundred.
_MOST_REPEATED = 1_000_000
_EACH_VALUE = 100
_DEEPEST = 100
_NULL, _MERGE = "tag:yaml.org,2002:null", "tag:yaml.org,2002:merge"
_QUOTE_IT = "put a text in quotes if it holds a colon or starts with a sign, such as [ { or *"
_CAUSES = {
    r"\s*```": "delete the lines of backticks, which belong to the page that it came from",
    r" *\t": "indent with spaces, not tabs",
    r"\s*[–—•] ": "start each item of a list with a plain hyphen",
    r"\s*(?:-|[\w-]+:) +(?:[*&!%@`]|\{\{|\[[^]]*\] *[^\s#])": _QUOTE_IT,
    r"\s*(?:- +)?[\w-]+: +[^\s\"'\[{#][^#]*:(?:\s|$)": _QUOTE_IT,
}


class BadYaml(UsageError):
    def __init__(self, line: int, problem: str) -> None:
        super().__init__(f"line {line}: {' '.join(problem.split())}")


class _AsTyped(yaml.SafeLoader):
    """The field says what a value is. YAML would make 630 of `10:30`, and false of `No`."""

    yaml_implicit_resolvers = {  # noqa: RUF012
        first: [(tag, pattern) for tag, pattern in resolvers if tag in (_NULL, _MERGE)]
        for first, resolvers in yaml.SafeLoader.yaml_implicit_resolvers.items()
    }

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Hashable, Any]:
        """A key with nothing after it counts as left out. In braces it is a slip: `{shy: 0,5}`."""
        if isinstance(node, yaml.MappingNode) and not node.flow_style:
            node.value = [(k, v) for k, v in node.value if v.tag != _NULL or v.value]
        return super().construct_mapping(node, deep)


def read_yaml(content: bytes, shape: type[M], *, needs: str) -> M:
    """`needs` names the least that the file must hold."""
    try:
        return _validated(content, shape, needs)
    except BadYaml:
        text = content.decode(errors="replace")
        if found := _HARD_SPACE.search(text):
            line = text.count("\n", 0, found.start()) + 1
            raise BadYaml(line, "it holds a no-break space; type a plain one instead") from None
        raise


def _validated(content: bytes, shape: type[M], needs: str) -> M:
    try:
        return shape.model_validate(_loaded(content))
    except ValidationError as error:
        problem = error.errors()[0]
    if not problem["loc"]:
        raise BadYaml(1, f"it needs {needs}")
    line = _line_of(yaml.compose(content, yaml.SafeLoader), problem["loc"])
    why = problem["msg"].removeprefix("Value error, ").lower().replace("valid tuple", "list")
    if problem["type"] == "string_type" and isinstance(problem["input"], dict | list):
        why += f"; {_QUOTE_IT}"
    raise BadYaml(line, f"{'.'.join(map(str, problem['loc']))}: {why}")


def _loaded(content: bytes) -> object:
    try:
        _refuse_endless_aliases(content)
        return yaml.load(content, _AsTyped)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        began = f" (begun on line {error.context_mark.line + 1})" if error.context_mark else ""
        raise _explained(content, error) or BadYaml(line, f"{error.problem}{began}") from None
    except yaml.reader.ReaderError as error:
        line = content.count(b"\n", 0, error.position) + 1
        raise BadYaml(line, "it is not UTF-8 text") from None
    # PyYAML lets these out of a value that does not fit its type, such as `!!bool maybe`.
    except (ValueError, LookupError, AttributeError, OverflowError, RecursionError):
        raise BadYaml(1, "a value cannot be read; put it in quotes") from None


def _explained(content: bytes, error: yaml.MarkedYAMLError) -> BadYaml | None:
    """The parser's own words name its tokens, and not what a person should change."""
    lines = content.decode(errors="replace").removeprefix("\ufeff").splitlines()
    begun = error.context_mark if isinstance(error, yaml.scanner.ScannerError) else None
    for mark in filter(None, (begun, error.problem_mark)):
        for pattern, cause in _CAUSES.items():
            if mark.line < len(lines) and re.match(pattern, lines[mark.line]):
                return BadYaml(mark.line + 1, cause)
    return None


def _refuse_endless_aliases(content: bytes) -> None:
    """Aliases of aliases multiply, so that a few lines can stand for millions of values."""
    written_out = repeated = 0
    anchored: dict[str, int] = {}
    unclosed: list[tuple[str | None, int]] = []
    for event in yaml.parse(content, yaml.SafeLoader):
        if len(unclosed) > _DEEPEST:
            raise BadYaml(1, "it is nested too deeply")
        if isinstance(event, yaml.AliasEvent):
            line = event.start_mark.line + 1 if event.start_mark else 1
            if any(anchor == event.anchor for anchor, _ in unclosed):
                raise BadYaml(line, "an alias (*name) stands inside the value that it names")
            size = anchored.get(str(event.anchor), 0)
            written_out, repeated = written_out + size, repeated + size
            if repeated > _MOST_REPEATED:
                raise BadYaml(line, "its aliases (*name) repeat too much; write the values out")
        elif isinstance(event, yaml.NodeEvent):
            unclosed.append((event.anchor, written_out))
            written_out += _EACH_VALUE + len(getattr(event, "value", ""))
        if isinstance(event, yaml.ScalarEvent | yaml.CollectionEndEvent):
            anchor, start = unclosed.pop()
            if anchor:
                anchored[anchor] = written_out - start


def _line_of(node: yaml.Node | None, path: tuple[int | str, ...]) -> int:
    if path and isinstance(node, yaml.SequenceNode) and path[0] in range(len(node.value)):
        return _line_of(node.value[path[0]], path[1:])
    if path and isinstance(node, yaml.MappingNode):
        # Of two keys that are alike, the last one counts.
        for key, value in reversed(node.value):
            if key.value == path[0]:
                return _line_of(value, path[1:]) if path[1:] else int(key.start_mark.line + 1)
    return int(node.start_mark.line + 1) if node else 1
