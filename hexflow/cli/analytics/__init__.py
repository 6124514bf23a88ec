"""`hexflow analytics`: her memory as tables."""

import typer

from hexflow.cli.analytics import asking, exporting, tending

app = typer.Typer(rich_markup_mode=None, no_args_is_help=True, help="See her memory as a whole.")
for command in (
    asking.summary,
    asking.ask,
    asking.sql,
    exporting.report,
    exporting.export,
    tending.upkeep,
    tending.check,
):
    app.command()(command)
