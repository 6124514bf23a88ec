"""The static check: what a skill's code is, what it uses, and what is wrong with it.

It is there for clear messages and for the level. The sandbox is what confines the code.
"""

import ast
import builtins
import unicodedata
import warnings
from collections.abc import Iterator
from dataclasses import dataclass

from hexflow.schemas.talk import well_formed

LONGEST = 20_000
MODULES = (
    *("base64", "collections", "dataclasses", "datetime", "functools", "itertools", "json"),
    *("math", "random", "re", "statistics", "time", "typing", "unicodedata"),
)
ENTRIES = {"run": 2, "filter_reply": 3, "flag": 3}
HOST_FUNCTIONS = {
    **dict.fromkeys(("recall", "store_get", "store_set", "asker_name"), 2),
    "use_skill": 4,
    **dict.fromkeys(("discord_react", "discord_thread", "discord_poll"), 5),
}
"""The host's functions, with the level of each."""

_BARRED = frozenset(
    {"open", "input", "eval", "exec", "compile", "globals", "locals", "vars", "breakpoint"}
    | {"__import__", "__builtins__", "exit", "quit"}
)
_LACKING: dict[type[ast.AST], str] = {
    ast.Yield: "`yield`. Build a list and return it",
    ast.YieldFrom: "`yield from`. Build a list and return it",
    ast.Delete: "`del`. Use .pop()",
    ast.AsyncFunctionDef: "`async def`. Use a plain function",
}
_HIDING = frozenset("\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069\u2028\u2029")


@dataclass(frozen=True)
class Shape:
    problems: tuple[str, ...] = ()
    description: str = ""
    entries: frozenset[str] = frozenset()
    host_functions: frozenset[str] = frozenset()
    tests: tuple[str, ...] = ()
    cues: tuple[str, ...] = ()
    is_command: bool = False
    is_helper: bool = False

    @property
    def level(self) -> int:
        used = [
            *(ENTRIES[e] for e in self.entries),
            *(HOST_FUNCTIONS[p] for p in self.host_functions),
        ]
        return max([4 if self.is_command or self.is_helper else 2, *used])


def shape_of(source: str) -> Shape:
    if len(source) > LONGEST:
        return Shape((f"It is longer than {LONGEST:,} characters. Split off a helper.",))
    for number, line in enumerate(source.split("\n"), 1):
        for each in line:
            if each in _HIDING or (each != "\t" and unicodedata.category(each) in ("Cc", "Cs")):
                hides = f"U+{ord(each):04X} could hide code from review. Write it as an escape"
                return Shape((f"Line {number}: {hides}.",))
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(source)
    except SyntaxError as error:
        return Shape((f"Line {error.lineno}: {error.msg}.",))
    except (RecursionError, MemoryError):
        return Shape(("It is nested too deeply. Make it simpler.",))
    functions = {node.name: node for node in tree.body if isinstance(node, ast.FunctionDef)}
    bound = {name for node in ast.walk(tree) for name in _bound_by(node)}
    found = {(getattr(n, "lineno", 0), f) for n in ast.walk(tree) for f in _faults(n, bound)}
    problems = [f"Line {number}: {fault}." for number, fault in sorted(found)]
    entries = frozenset(functions.keys() & ENTRIES)
    for name in sorted(entries):
        given = functions[name].args
        count = len(given.posonlyargs) + len(given.args)
        if count == 0 or count - len(given.defaults) > 1:
            problems.append(f"Line {functions[name].lineno}: write `def {name}(text: str) -> str`.")
    marks = _constants(tree)
    is_command, is_helper = bool(marks.get("COMMAND")), bool(marks.get("HELPER"))
    if not entries or ((is_command or is_helper) and "run" not in entries):
        problems.append("It needs `def run(text: str) -> str`.")
    cues = marks.get("CUES", ())
    if not (isinstance(cues, list | tuple) and all(isinstance(c, str) and c for c in cues)):
        problems.append('CUES must be a list of words, such as ["roll", "dice"].')
        cues = ()
    about = ast.get_docstring(tree) or ("run" in functions and ast.get_docstring(functions["run"]))
    return Shape(
        tuple(problems),
        " ".join(well_formed(about or "").split())[:200],
        entries,
        frozenset(
            n.id for n in ast.walk(tree) if isinstance(n, ast.Name) and n.id in HOST_FUNCTIONS
        ),
        tuple(name for name in functions if name.startswith("test_")),
        tuple(map(well_formed, cues)),
        is_command,
        is_helper,
    )


def _faults(node: ast.AST, bound: set[str]) -> Iterator[str]:
    if lacking := _LACKING.get(type(node)):
        yield f"the sandbox has no {lacking}"
    match node:
        case ast.Import(names=names):
            yield from (_no_module(each.name) for each in names if each.name not in MODULES)
        case ast.ImportFrom(module=module) if module not in MODULES:
            yield _no_module(module or ".")
        case ast.ClassDef(body=body) if any(getattr(n, "decorator_list", ()) for n in body):
            yield "the sandbox has no properties or other decorated methods. Use plain ones"
        case ast.Name(id=name) if name not in bound:
            if name in _BARRED:
                yield f"a skill cannot use `{name}`. To keep something, call store_set(key, value)"
            elif name not in HOST_FUNCTIONS and not hasattr(builtins, name):
                hint = f". Add `import {name}`" if name in MODULES else ""
                yield f"`{name}` is not defined{hint}"


def _no_module(name: str) -> str:
    return f"a skill cannot import {name}. It has {', '.join(MODULES)}"


def _bound_by(node: ast.AST) -> Iterator[str]:
    match node:
        case ast.Name(id=name, ctx=ast.Store()) | ast.arg(arg=name):
            yield name
        case ast.alias():
            yield node.asname or node.name
        case _:
            yield from filter(None, (getattr(node, "name", None), getattr(node, "rest", None)))


def _constants(tree: ast.Module) -> dict[str, object]:
    found: dict[str, object] = {}
    for node in tree.body:
        match node:
            case (
                ast.Assign(targets=[ast.Name(id=name)], value=value)
                | ast.AnnAssign(target=ast.Name(id=name), value=ast.expr() as value)
            ):
                try:
                    found[name] = ast.literal_eval(value)
                except (ValueError, TypeError):
                    found[name] = None
    return found
