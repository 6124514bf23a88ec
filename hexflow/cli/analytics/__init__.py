"""`hexflow analytics`: her memory as tables."""

import typer

from hexflow.cli.analytics import asking, exporting

app = typer.Typer(rich_markup_mode=None, no_args_is_help=True, help="See her memory as a whole.")
for command in (asking.summary, asking.ask, asking.sql, exporting.export):
    app.command()(command)
