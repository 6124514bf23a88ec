"""Puts the commands together. Each imports what it needs when it runs, so `--help` is quick."""

from typing import Annotated

import typer

from hexflow import __version__
from hexflow.cli import (
    backups,
    budget,
    characters,
    chats,
    completion,
    console,
    desktop,
    doctor,
    edits,
    explaining,
    household,
    import_history,
    imports,
    inner,
    kafka,
    mcp,
    memory,
    models,
    persona,
    recordings,
    sense,
    servers,
    service,
    setup,
    talk,
    topics,
    upgrade,
    watch,
)
from hexflow.cli.pin_gate import gate_commands
from hexflow.runtime.feature import from_features

app = typer.Typer(
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    add_completion=False,
    no_args_is_help=True,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (
    talk.chat,
    talk.run,
    talk.do,
    console.console,
    desktop.desktop,
    setup.setup,
    doctor.doctor,
    memory.recall,
    memory.facts,
    memory.memories,
    memory.feelings,
    memory.state,
    budget.budget,
    inner.stats,
    inner.monologue,
    edits.forget,
    edits.reread,
    edits.pin,
    edits.link,
    explaining.why,
    explaining.flows,
    watch.watch,
    recordings.export,
    recordings.record,
    recordings.replay,
    backups.backup,
    backups.restore,
    memory.rebuild,
    mcp.mcp,
    upgrade.upgrade,
    completion.completion,
):
    app.command()(command)
app.command("import")(imports.import_history)
for topics_command in (kafka.create, kafka.migrate, kafka.key):
    topics.app.command()(topics_command)
app.add_typer(topics.app, name="topics")
app.add_typer(explaining.letters, name="dead-letters")
app.add_typer(import_history.app, name="imports")
app.add_typer(models.app, name="models")
app.add_typer(sense.app, name="sense")
app.add_typer(household.app, name="household")
app.add_typer(characters.app, name="characters")
app.add_typer(chats.app, name="chats")
app.add_typer(servers.app, name="servers")
app.add_typer(persona.app, name="persona")
app.add_typer(service.app, name="service")
for add_commands in from_features("cli"):
    add_commands(app)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"hexflow {__version__}")
        raise typer.Exit


@app.callback()
def hexflow(
    context: typer.Context,
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version.")
    ] = False,
) -> None:
    """Hex, an AI companion who remembers you. Start with `hexflow chat`."""
    gate_commands(context.command)
