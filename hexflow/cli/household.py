"""`hexflow household`: profiles, kid mode and the owner's PIN."""

import os
import sys
from typing import Annotated

import typer

from hexflow.cli.options import AsJson, secret, session
from hexflow.cli.pin_gate import PIN_VARIABLE, has_terminal, typed
from hexflow.connectors.terminal.screen import one_line, print_json, say
from hexflow.errors import HexflowError, UsageError

app = typer.Typer(help="Who lives here, kid mode, and the owner's PIN.", no_args_is_help=True)

Name = Annotated[str, typer.Argument(help="A name, or an account such as discord:123.")]


@app.command("list")
def list_profiles(as_json: AsJson = False) -> None:
    """Show the profiles, and who else has stated an age under 18."""
    with session("household") as engine:
        people = engine.ask("household")
    for person in people:
        if as_json:
            print_json(person)
            continue
        mode = "child" if person["child"] else "under 18" if person["kid_mode"] else "adult"
        details = one_line(", ".join([*person["accounts"], *person["rooms"]]))
        print(f"{one_line(person['name']):<16} {mode:<9} {details}")
    if not people:
        say("There are no profiles. Add one with `hexflow household add NAME`.")


@app.command()
def add(
    name: Name,
    child: Annotated[bool, typer.Option("--child", help="Turn kid mode on for them.")] = False,
    discord: Annotated[
        list[int] | None, typer.Option(metavar="ID", min=1, help="Their Discord user id.")
    ] = None,
    room: Annotated[
        list[str] | None,
        typer.Option(
            metavar="ID", help="A conversation that the child reads, such as discord:456."
        ),
    ] = None,
) -> None:
    """Add a profile, or change one."""
    from hexflow.home.pin import read_pin, set_pin

    if room and not child:
        raise UsageError("--room is for a child. Add --child.")
    with session("household") as engine:
        accounts = engine.ask("profile_accounts", name=name, discord=discord or [], child=child)
        if child and not read_pin(engine.home).digest:
            set_pin(engine.home, _new_pin(from_variable=True))
            say("The owner's PIN is set.")
        # Someone who adds an account, or types the name carelessly, does not mean to end kid mode.
        grown_up = None if discord else name
        (person,) = engine.ask(
            "add_profile", accounts=accounts, child=child, rooms=room or [], grown_up=grown_up
        )
    mode = "a child" if person["child"] else "under 18" if person["kid_mode"] else "an adult"
    say(f"{person['name']} is {mode}, with kid mode {'on' if person['kid_mode'] else 'off'}.")


@app.command()
def remove(name: Name) -> None:
    """Remove a profile, and any kid mode with it. Their memories stay."""
    with session("household") as engine:
        engine.ask("remove_profile", name=name)
    say(f"{name} has no profile, and no kid mode.")


@app.command()
def lift(name: Name) -> None:
    """End the kid mode that someone got by stating an age under 18."""
    with session("household") as engine:
        engine.ask("lift_kid_mode", name=name)
    say(f"Kid mode is off for {name}.")


@app.command()
def pin(
    forgot: Annotated[
        bool, typer.Option("--forgot", help="Give the recovery key in place of the old PIN.")
    ] = False,
) -> None:
    """Set or change the owner's PIN."""
    from hexflow.home.folder import Home
    from hexflow.home.key import fingerprint, from_recovery_key, known_fingerprint, load_key
    from hexflow.home.pin import read_pin, set_pin

    home = Home.find()
    if forgot:
        expected = known_fingerprint(home) or fingerprint(load_key(home))
        if fingerprint(from_recovery_key(secret("Recovery key"))) != expected:
            raise HexflowError("That key is another home's. Nothing was changed.")
    holds_old_pin = not forgot and read_pin(home).is_needed
    set_pin(home, _new_pin(from_variable=not holds_old_pin))
    say("The owner's PIN is set.")


def _new_pin(*, from_variable: bool) -> str:
    if from_variable and (given := os.environ.get(PIN_VARIABLE)):
        return given
    if not sys.stdin.isatty() and (line := sys.stdin.readline().rstrip("\r\n")):
        return line
    if not has_terminal():
        variable = f", or in {PIN_VARIABLE}" if from_variable else ""
        raise UsageError(
            f"This needs a new PIN for the owner. Give it on standard input{variable}."
        )
    if (chosen := typed("New PIN for the owner")) != typed("The same again"):
        raise UsageError("The two PINs differ. Nothing was changed.")
    return chosen
