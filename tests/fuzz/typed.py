"""What must hold of commands, queries and programs that people type, whatever the bytes."""

import asyncio
import json
import re
from dataclasses import replace
from functools import cache, wraps
from itertools import islice

import polars as pl

from hexflow.commands.chat import answer_line
from hexflow.commands.declaration import AGREED, Caller, Who
from hexflow.commands.registry import Registry
from hexflow.connectors.terminal.paths import dragged_in, paths_in
from hexflow.features.analytics.sandboxed_sql import rows_of
from hexflow.features.analytics.tables import TABLES
from hexflow.features.skills.checking import shape_of
from hexflow.runtime.commands import all_commands

COMMANDS = (b"remind at a quarter to 5 to call Jo", b"forget my sister's name", b"help")
PATHS = (b"a.png '~/my files/b.pdf' c\\ d.txt", b"file:///no/such%20file.png", b"~nobody/a")
QUERIES = (
    b"SELECT user, count(*) AS n FROM messages GROUP BY ALL ORDER BY 2; -- Who talks?",
    b"SELECT 1.5 AS a, 'x;' AS a, [now()], {'b': DATE '2025-03-14'}, MAP {'c': TIMESTAMP 'epoch'}",
)
SKILLS = (
    b'"""Shouts."""\nimport re\nCOMMAND = True\nCUES = ["shout", "yell"]\n'
    b"def run(text: str) -> str:\n    return f'{recall(text)!r:>9}'.upper()\n"
    b"def test_it() -> None:\n    assert [each for each in run('a')]\n",
)


def _text(content):
    return content.decode(errors="ignore")


@cache
def _echoing_registry():
    """Each command gives back its arguments."""

    def echoing(command):
        @wraps(command.function)
        async def echo(*parts, **arguments):
            said = " ".join(str(value) for name, value in arguments.items() if name != AGREED)
            return [said] if command.gives_many else said

        return replace(command, function=echo)

    commands = [echoing(each) for each in all_commands() if "terminal" in each.doors]
    return Registry(commands, {kind: None for each in commands for kind in each.needs})


def slash_command(content):
    """A command that takes words gets all that were typed."""
    name, rest = re.split(r"\s|\Z", _text(content), maxsplit=1)
    registry, caller = _echoing_registry(), Caller("terminal", "a", "A", Who.OWNER_WITH_PIN)
    given = asyncio.run(answer_line(registry, caller, name, rest))
    command = registry.at("terminal")[name.lower()]
    if command.options and all(each.annotation is str for each in command.options):
        assert all(word in given for word in re.sub(command.separator, " ", rest).split())


def paths(content):
    """Any line can be taken for paths, and only files are dragged in."""
    assert paths_in(_text(content))
    assert all(path.is_file() for path in dragged_in(_text(content)))


def query(content):
    """Its rows can be printed as JSON."""
    rows = rows_of(lambda name: pl.LazyFrame(schema=TABLES[name].schema), _text(content), "UTC")
    json.dumps(list(islice(rows, 10)), allow_nan=False, ensure_ascii=False).encode()


def skill(content):
    """It has a way in, or problems of a line each. What is told of it can be stored."""
    shape = shape_of(_text(content))
    assert shape.entries or shape.problems
    assert all(len(problem.splitlines()) == 1 for problem in shape.problems)
    "".join((shape.description, *shape.cues, *shape.problems)).encode()
