"""`analytics export` and `report`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from hexflow.cli.options import Since, Until
from hexflow.connectors.terminal.screen import say
from hexflow.errors import UsageError
from hexflow.features.analytics.cli.options import (
    Archive,
    Conversation,
    Engine,
    User,
    questions_about,
)


def export(
    folder: Annotated[Path, typer.Argument(metavar="DIR")],
    form: Annotated[
        Literal["parquet", "csv", "jsonl"] | None,
        typer.Option("--format", help="Default: as before, or else parquet."),
    ] = None,
) -> None:
    """Write her memory as unencrypted tables. Run it again to bring them up to date."""
    from hexflow.features.analytics.archive import export
    from hexflow.features.analytics.source import settled_store
    from hexflow.home.folder import Home
    from hexflow.home.key import fingerprint, load_key
    from hexflow.runtime.storage.copies.places import CopyKind, note_copy

    with settled_store(say) as store:
        home = Home.find()
        key_id = fingerprint(load_key(home))
        changes = export(store, folder, home=key_id, form=form)
        note_copy(home, folder, CopyKind.EXPORT)
    say(f"Files: {changes.written} written, {changes.unchanged} kept, {changes.removed} removed.")
    say(
        f"{folder} is plain text, not encrypted: whoever can open it can read what people said. An "
        "erasure reaches it at the next export, or at once if it is in the home or "
        "analytics.archive names it."
    )


def report(
    file: Annotated[Path, typer.Argument(metavar="FILE.html")],
    user: User = None,
    conversation: Conversation = None,
    since: Since = None,
    until: Until = None,
    engine: Engine = "polars",
    archive: Archive = None,
) -> None:
    """Write your time with her as one page with charts."""
    from hexflow.features.analytics.report import report_page
    from hexflow.home.files import write_private
    from hexflow.home.folder import Home
    from hexflow.runtime.storage.copies.places import CopyKind, note_copy

    if file.is_dir():
        raise UsageError(f"{file} is a folder. Name a file, such as {file / 'report.html'}.")
    with questions_about(archive, user, conversation, since, until, engine=engine) as questions:
        write_private(file, report_page(questions).encode())
    if not archive:
        note_copy(Home.find(), file, CopyKind.REPORT)
    say(f"Wrote {file}. It is not encrypted, and holds names and a few quotations.")
