"""What the analytics commands share: which tables, which part of them, and printing."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal
from zoneinfo import ZoneInfo

import typer

from hexflow.connectors.terminal.screen import one_line, say
from hexflow.errors import UsageError

if TYPE_CHECKING:
    from hexflow.features.analytics.questions import Questions

_LONGEST_CELL = 120


Engine = Annotated[Literal["polars", "flink"], typer.Option(help="What runs the heavy aggregates.")]
Archive = Annotated[
    Path | None, typer.Option(metavar="DIR", help="Read this archive, and not her memory.")
]
User = Annotated[str | None, typer.Option(metavar="NAME", help="Only this person.")]
Conversation = Annotated[str | None, typer.Option(metavar="ID", help="Only this conversation.")]
By = Annotated[Literal["day", "week", "month"], typer.Option(help="The length of a period.")]


@contextmanager
def questions_about(
    archive: Path | None,
    user: str | None,
    conversation: str | None,
    since: str | None,
    until: str | None,
    by: By = "month",
    engine: Engine = "polars",
) -> Iterator["Questions"]:
    from hexflow.features.analytics.questions import Questions
    from hexflow.features.analytics.selection import Selection
    from hexflow.features.analytics.source import opened_tables
    from hexflow.log.event_filter import parse_time
    from hexflow.schemas.talk import well_formed

    with opened_tables(archive, say) as (tables, zone):
        names = (name and well_formed(name) for name in (user, conversation))
        user, conversation = names
        start, end = (parse_time(text, ZoneInfo(zone)) for text in (since, until))
        if start and end and start >= end:
            raise UsageError("--since must be earlier than --until.")
        chosen = Selection(user, conversation, start, end)
        if engine == "polars":
            yield Questions(tables, zone, by, chosen)
            return
        from hexflow.features.analytics.flink.cluster import Cluster
        from hexflow.features.analytics.flink.questions import FlinkQuestions
        from hexflow.home.folder import Home

        flink = Home.find().settings().analytics
        folder = Path(flink.flink_folder).expanduser() if flink.flink_folder else None
        if folder and not folder.is_dir():
            raise UsageError(f"analytics.flink_folder is {folder}, which is no folder. Make it.")
        cluster = Cluster(say, flink.flink_master, folder)
        yield FlinkQuestions(tables, zone, by, chosen, cluster=cluster, archive=archive)


def print_table(
    rows: Sequence[Mapping[str, Any]], title: str = "", *, as_named: bool = False
) -> None:
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    columns = (
        Column(
            Text(name if as_named else name.replace("_", " ")),
            justify="right" if isinstance(value, int | float) else "left",
            overflow="fold",
        )
        for name, value in rows[0].items()
    )
    table = Table(*columns, box=None, header_style="dim")
    for row in rows:
        table.add_row(*(Text(_cell(value)) for value in row.values()))
    console = Console(highlight=False)
    console = console if console.is_terminal else Console(highlight=False, width=200)
    if title:
        console.print(Text(f"\n{title}", "bold"))
    console.print(table)


def _cell(value: object) -> str:
    if isinstance(value, int | float) and not isinstance(value, bool):
        # A smaller number may be a year.
        return format(value, "," if abs(value) >= 10_000 else "").removesuffix(".0")
    text = "" if value is None else one_line(str(value))
    return text if len(text) <= _LONGEST_CELL else f"{text[: _LONGEST_CELL - 1]}…"
