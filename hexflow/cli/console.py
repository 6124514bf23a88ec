"""`hexflow console`."""

import sys
from typing import Annotated

import typer

from hexflow.cli.options import session
from hexflow.connectors.terminal.screen import say
from hexflow.errors import UsageError


def console(
    url: Annotated[
        str | None,
        typer.Option(metavar="ADDRESS", help="Where the link is to lead, as for a phone."),
    ] = None,
    avatar: Annotated[bool, typer.Option("--avatar", help="The address for OBS instead.")] = False,
    log_out: Annotated[bool, typer.Option("--log-out", help="End every login.")] = False,
) -> None:
    """Print a one-time link to the console, and open it in a browser."""
    if url and not url.startswith(("http://", "https://")):
        raise UsageError("--url takes an address such as https://hex.example.")
    with session("console") as engine:
        if log_out:
            engine.ask("log_out_everywhere")
            say("Every browser is logged out.")
            return
        (link,) = engine.ask("login_link")
    here = link["url"].replace("//0.0.0.0:", "//127.0.0.1:").replace("//[::]:", "//[::1]:")
    base = (url or here).rstrip("/")
    if avatar:
        print(f"{base}/avatar#token={link['avatar_token']}")
        return
    print(address := f"{base}/#login={link['code']}")
    say("It works once, within ten minutes.")
    if sys.stdout.isatty() and not url:
        typer.launch(address)
