"""`analytics export`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from hexflow.connectors.terminal.screen import say


class Forms(StrEnum):
    parquet = "parquet"
    csv = "csv"
    jsonl = "jsonl"


def export(
    folder: Annotated[Path, typer.Argument(metavar="DIR")],
    form: Annotated[
        Forms | None, typer.Option("--format", help="Default: as before, or else parquet.")
    ] = None,
) -> None:
    """Write her memory as unencrypted tables. Run it again to bring them up to date."""
    from hexflow.analytics.archive import export
    from hexflow.home.folder import Home
    from hexflow.home.key import fingerprint, load_key
    from hexflow.runtime.tabling import settled_store

    with settled_store(say) as store:
        home = fingerprint(load_key(Home.find()))
        changes = export(store, folder, home=home, form=form.value if form else None)
    say(f"Files: {changes.written} written, {changes.unchanged} kept, {changes.removed} removed.")
    say(
        f"{folder} is plain text, not encrypted: whoever can open it can read what people said. An "
        "erasure reaches it at the next export, or at once if analytics.archive names it."
    )
