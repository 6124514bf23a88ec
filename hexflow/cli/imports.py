"""`hexflow import`."""

import io
from contextlib import ExitStack
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from hexflow.cli.import_history import account_of
from hexflow.cli.options import AsJson, progress_bar, session, wait_until_recallable
from hexflow.connectors.terminal.screen import one_line, print_json, say
from hexflow.errors import UsageError

if TYPE_CHECKING:
    from hexflow.connectors.importers.loading import ImportSummary, Loader
    from hexflow.connectors.importers.survey import PreparedImport, Refused
    from hexflow.runtime.session import Session


def import_history(
    paths: Annotated[
        list[Path],
        typer.Argument(metavar="PATH...", readable=False, help="Exports: files, folders or zips."),
    ],
    me: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME_OR_ID", help="The author who is you. It may be repeated."),
    ] = None,
    day_first: Annotated[bool, typer.Option("--day-first", help="03/04 is 3 April.")] = False,
    month_first: Annotated[bool, typer.Option("--month-first", help="03/04 is 4 March.")] = False,
    encoding: Annotated[
        str | None, typer.Option(metavar="NAME", help="Such as cp1252. Default: detected.")
    ] = None,
    deep: Annotated[
        bool, typer.Option("--deep", help="Then have the language model study the history.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Learn from ChatGPT, Claude, WhatsApp, Discord, Telegram, SillyTavern or transcripts."""
    from hexflow.connectors.importers.authors import Authors
    from hexflow.connectors.importers.loading import Loader
    from hexflow.connectors.importers.survey import Survey, guessed_orders
    from hexflow.connectors.importers.times import Order

    _check(me or [], encoding, both_orders=day_first and month_first)
    order = Order.DAY_FIRST if day_first else Order.MONTH_FIRST if month_first else None
    authors = Authors(me or [])
    try:
        with session("import") as engine, ExitStack() as archives:
            survey = Survey(authors, archives, order, encoding)
            with progress_bar("Checking") as report:
                files = list(survey.of(paths, report))
            _show_passed_over(survey.passed_over)
            settings = engine.settings
            loader = Loader(engine.ask, settings.owner, settings.memory.retention_days)
            loader.begin(authors, files)
            is_clean, added = True, 0
            for file in files:
                summary = _load(loader, file)
                _show(summary, as_json=as_json, is_guess=encoding is None)
                is_clean = is_clean and not (summary.bad or summary.error)
                added += summary.new
            for name in guessed_orders(files):
                say(one_line(f"{name}: Read as month-first, a guess that --day-first overrides."))
            if loader.too_old:
                say(f"{loader.too_old:,} messages are older than memory.retention_days: skipped.")
            if loader.conversations:
                wait_until_recallable(engine)
                if deep:
                    _study(engine, sorted(loader.conversations))
            if added and not as_json:
                _show_learned(engine, loader.import_id)
    except KeyboardInterrupt:
        say("Stopped. What went in is kept: run the same command again for the rest.")
        raise typer.Exit(130) from None
    if not is_clean:
        raise typer.Exit(1)


def _check(me: list[str], encoding: str | None, *, both_orders: bool) -> None:
    if both_orders:
        raise UsageError("Pass --day-first or --month-first, not both.")
    if not all(name.strip() for name in me):
        raise UsageError("--me needs a name or an id.")
    try:
        io.TextIOWrapper(io.BytesIO(), encoding or "utf-8")
    except LookupError:
        raise UsageError(f"There is no encoding {encoding!r}. Try one such as cp1252.") from None


def _load(loader: "Loader", file: "PreparedImport | Refused") -> "ImportSummary":
    with progress_bar("Importing") as report:
        return loader.load(file, report)


def _study(engine: "Session", conversations: list[str]) -> None:
    with progress_bar("Studying") as report:
        for done, total in engine.stream("study", conversations=conversations):
            report(done, total)


def _show_learned(engine: "Session", import_id: str) -> None:
    (learned,) = engine.ask("learned_from_import", import_id=import_id)
    print(account_of(learned))
    if learned["people"] and not learned["has_owner"]:
        print("If one of them is you, run it again with --me NAME.")
    elif learned["people_count"] > 1:
        print("What others wrote does not come up in your own chat. `hexflow recall` finds it.")
    print(f"To take it back: hexflow imports undo {import_id}")


def _show_passed_over(names: list[str]) -> None:
    if names:
        more = f" and {len(names) - 3:,} more" if len(names) > 3 else ""
        say(one_line(f"Passed over as no exports: {', '.join(names[:3])}{more}."))


def _show(summary: "ImportSummary", *, as_json: bool, is_guess: bool) -> None:
    name = summary.file
    for row in summary.bad_rows:
        say(one_line(f"{name}, line {row.line}: {row.problem}"))
    if unlisted := summary.bad - len(summary.bad_rows):
        say(one_line(f"{name}: {unlisted:,} more bad rows are not listed."))
    if is_guess and summary.encoding and not summary.encoding.startswith("utf"):
        say(one_line(f"{name}: Read as {summary.encoding}, a guess that --encoding overrides."))
    if summary.error:
        say(one_line(summary.error))
    if as_json:
        print_json(asdict(summary))
    elif summary.format:
        others = {
            "already there": summary.already_there,
            "skipped": summary.skipped,
            "bad": summary.bad,
        }
        counts = "".join(f", {count:,} {label}" for label, count in others.items() if count)
        print(one_line(f"{name} ({summary.format}): {summary.new:,} new{counts}."), flush=True)
