"""`hexflow service`: `hexflow run` at every login."""

import os
from typing import TYPE_CHECKING

import typer

from hexflow.cli.options import AsJson
from hexflow.connectors.terminal.screen import print_json, say
from hexflow.errors import HexflowError

if TYPE_CHECKING:
    from hexflow.runtime.installation.service.interface import Service

app = typer.Typer(rich_markup_mode=None, help="Have her start whenever you log in.")


@app.callback(invoke_without_command=True)
def service(context: typer.Context, as_json: AsJson = False) -> None:
    if context.invoked_subcommand is None:
        status(as_json)


@app.command()
def status(as_json: AsJson = False) -> None:
    """Show whether the service is installed, and whether it runs."""
    service = _service()
    installed = service.is_installed
    running = installed and service.is_running()
    if as_json:
        where = {"name": service.name, "file": str(service.file)}
        print_json({"installed": installed, "running": running} | where)
    elif installed:
        state = "running" if running else "not running"
        print(f"{service.name} is {state}, and starts at login. Its output is in {service.output}.")
    else:
        print("No service is installed for this home. `hexflow service install` adds one.")


@app.command()
def install() -> None:
    """Start her now, and at every login."""
    service = _service()
    service.home.settings()
    if service.is_installed:
        service.stop()
    service.install()
    say(f"Wrote {service.file}. She starts at every login.")
    if unseen := sorted(n for n in os.environ if n.startswith("HEXFLOW_") and "__" in n):
        say(f"The service does not get {', '.join(unseen)}. Use {service.home.config} instead.")
    _start(service)


@app.command()
def remove() -> None:
    """Stop her, and no longer start her at login. Her home stays."""
    service = _installed()
    service.stop()
    service.remove()
    say("The service is removed. Her home is untouched.")


@app.command()
def start() -> None:
    """Start the service now."""
    _start(_installed())


@app.command()
def stop() -> None:
    """Stop the service until the next login."""
    _installed().stop()
    say("The service is stopped until the next login.")


@app.command()
def restart() -> None:
    """Stop and start the service, as after a change of settings."""
    service = _installed()
    service.home.settings()
    service.stop()
    _start(service)


def _start(service: "Service") -> None:
    from hexflow.runtime.installation.service.starting import start_and_wait
    from hexflow.runtime.storage.opening import sole_use

    if not service.is_running():
        with sole_use(service.home, "use `hexflow service start`"):
            pass
    start_and_wait(service)
    say("She is running.")


def _service() -> "Service":
    from hexflow.home.folder import Home
    from hexflow.runtime.installation.service import service_of

    return service_of(Home.find())


def _installed() -> "Service":
    if not (service := _service()).is_installed:
        raise HexflowError("No service is installed for this home. Run `hexflow service install`.")
    return service
