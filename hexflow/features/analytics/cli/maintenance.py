"""`analytics upkeep` and `check`."""

from datetime import datetime
from pathlib import Path
from typing import Annotated

import typer

from hexflow.cli.options import AsJson, session
from hexflow.connectors.terminal.screen import one_line, print_json, say
from hexflow.errors import UsageError
from hexflow.features.analytics.cli.options import Archive, print_table

_NAMED = 20


def upkeep(
    accept: Annotated[
        list[str] | None, typer.Option(metavar="ID", help="Apply this proposal, or `all`.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Propose ending facts that are duplicates, clash or have gone stale."""
    from hexflow.features.analytics.source import settled_store
    from hexflow.features.analytics.upkeep import proposals

    with settled_store(say) as store:
        found, names = (
            list(proposals(store, datetime.now(store.settings.owner.zone))),
            store.names(),
        )
    if accept:
        if unknown := set(accept) - {"all", *(proposal.id for proposal in found)}:
            raise UsageError(f"No proposal has the id {min(unknown)}, so nothing was changed.")
        found = [proposal for proposal in found if {"all", proposal.id} & {*accept}]
        with session("analytics") as engine:
            engine.ask("submit", events=[e.as_dict() for each in found for e in each.events])
            engine.ask("settle")
    rows = [
        {
            "id": p.id,
            "kind": p.kind,
            "user": names.get(p.person, p.person),
            "fact": p.fact,
            "because": p.because,
        }
        for p in found
    ]
    if as_json:
        for row in rows:
            print_json(row)
    elif rows:
        print_table(rows)
    if not rows:
        say("Her facts need no upkeep.")
    elif accept:
        say("These are now past facts. `hexflow facts --all` still shows them.")
    else:
        say("Nothing has changed. --accept ID ends one of these facts, and --accept all ends all.")


def check(
    archive: Archive = None,
    docs: Annotated[Path | None, typer.Option(metavar="DIR", help="Write Data Docs here.")] = None,
    as_json: AsJson = False,
) -> None:
    """Check her memory, or an archive of it, with Great Expectations."""
    from hexflow.features.analytics.archive import archive_tables, read_manifest
    from hexflow.features.analytics.checks import require_extra, run_checks
    from hexflow.features.analytics.extraction import store_tables
    from hexflow.features.analytics.source import settled_store
    from hexflow.home.folder import Home
    from hexflow.home.key import fingerprint, load_key

    require_extra()
    with settled_store(say) as store:
        if archive and read_manifest(archive).home != fingerprint(load_key(Home.find())):
            raise UsageError(f"{archive} is another home's archive. Check it from that home.")
        tables = archive_tables(archive) if archive else store_tables(store)
        verdicts = run_checks(tables, store, docs)
    for verdict in verdicts:
        if as_json:
            print_json(vars(verdict) | {"passed": not verdict.rows})
        elif verdict.rows:
            more = f" and {len(verdict.rows) - _NAMED:,} more" if len(verdict.rows) > _NAMED else ""
            named = ", ".join(verdict.rows[:_NAMED])
            print(one_line(f"FAILED {verdict.table}, {verdict.check}: {named}{more}"))
    failed = sum(bool(verdict.rows) for verdict in verdicts)
    say(f"{len(verdicts) - failed} of {len(verdicts)} checks passed.")
    if docs:
        say(f"The Data Docs are at {docs / 'index.html'}.")
    if failed:
        raise typer.Exit(1)
