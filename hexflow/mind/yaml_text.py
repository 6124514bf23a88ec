"""Reads the YAML that an owner types, and names the line that is wrong."""

import re
from typing import TypeVar

import yaml
from pydantic import BaseModel, ValidationError

from hexflow.errors import UsageError

M = TypeVar("M", bound=BaseModel)

# Text that is pasted from a web page has them, and they look like any other space.
_HARD_SPACE = re.compile(r"^ *(?:-|[\w-]+:)?\xa0", re.M)


class BadYaml(UsageError):
    def __init__(self, line: int, problem: str) -> None:
        super().__init__(f"line {line}: {' '.join(problem.split())}")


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
    why = problem["msg"].removeprefix("Value error, ").lower()
    raise BadYaml(line, f"{'.'.join(map(str, problem['loc']))}: {why}")


def _loaded(content: bytes) -> object:
    try:
        return yaml.safe_load(content)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        began = f" (begun on line {error.context_mark.line + 1})" if error.context_mark else ""
        raise BadYaml(line, f"{error.problem}{began}") from None
    except yaml.reader.ReaderError as error:
        line = content.count(b"\n", 0, error.position) + 1
        raise BadYaml(line, "it is not UTF-8 text") from None
    # PyYAML lets these out of a value that does not fit its type, such as `!!bool maybe`.
    except (ValueError, LookupError, AttributeError, OverflowError, RecursionError):
        raise BadYaml(1, "a value cannot be read; put it in quotes") from None


def _line_of(node: yaml.Node | None, path: tuple[int | str, ...]) -> int:
    if path and isinstance(node, yaml.SequenceNode) and path[0] in range(len(node.value)):
        return _line_of(node.value[path[0]], path[1:])
    if path and isinstance(node, yaml.MappingNode):
        # Of two keys that are alike, the last one counts.
        for key, value in reversed(node.value):
            if key.value == path[0]:
                return _line_of(value, path[1:]) if path[1:] else int(key.start_mark.line + 1)
    return int(node.start_mark.line + 1) if node else 1
