"""`hexflow senses`: the switches of the camera and the screen."""

import signal
import time
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from hexflow.cli.options import AsJson, session
from hexflow.connectors.terminal.screen import one_line, print_json, say
from hexflow.errors import UsageError

app = typer.Typer(rich_markup_mode=None)
_START_SECONDS = 10


class Sense(StrEnum):
    camera = "camera"
    screen = "screen"


@app.callback(invoke_without_command=True)
def senses(context: typer.Context, as_json: AsJson = False) -> None:
    """Show whether the camera and the screen are on and live, or switch them."""
    if context.invoked_subcommand:
        return
    with session("senses") as engine:
        for state in engine.ask("senses"):
            if as_json:
                print_json(state)
            else:
                print(f"{state['sense']:<8}{_in_words(state)}")


@app.command()
def on(
    sense: Sense,
    elsewhere: Annotated[
        bool, typer.Option("--elsewhere", help="Open nothing here: a WebSocket will send it.")
    ] = False,
) -> None:
    """Switch a sense on. It stays on, and is live whenever `run` or a chat is."""
    if elsewhere and sense is Sense.screen:
        raise UsageError("For another machine's screen, run `hexflow senses capture screen` there.")
    with session("senses") as engine:
        engine.ask("switch_sense", sense=sense, on=True, here=not elsewhere)
        deadline = time.monotonic() + (0 if engine.is_host or elsewhere else _START_SECONDS)
        while True:
            time.sleep(0.2)
            (state,) = (each for each in engine.ask("senses") if each["sense"] == sense)
            if state["live"] or state["trouble"] or time.monotonic() > deadline:
                break
    print(f"{sense:<8}{_in_words(state)}")


@app.command()
def off(sense: Annotated[Sense | None, typer.Argument()] = None) -> None:
    """Stop a sense at once, whatever its source. With none named, stop both."""
    with session("senses") as engine:
        engine.ask("sense_off", sense=sense)
    for each in [sense] if sense else Sense:
        print(f"{each:<8}off")


@app.command()
def capture(
    sense: Sense,
    file: Annotated[
        Path | None,
        typer.Option(exists=True, dir_okay=False, help="Play this video in place of the camera."),
    ] = None,
) -> None:
    """Send a sense from this process until Ctrl-C: a video file, or another machine on Kafka."""
    from hexflow.features.vision.capture import foreground

    if file and sense is Sense.screen:
        raise UsageError("A video stands in for the camera: senses capture camera --file FILE.")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with session("senses capture") as engine:
        channel, settings = engine.channel("capture", sense=sense), engine.settings.sight
        if not engine.is_host:
            say(f"Sending {file or f'the {sense}'}. Ctrl-C or `hexflow senses off` stops it.")
        if ending := foreground.capture(channel, sense.value, settings, file):
            say(ending)


def _in_words(state: dict[str, Any]) -> str:
    if not state["on"]:
        return "off"
    if state["trouble"]:
        return f"on{', live' if state['live'] else ''}. {one_line(state['trouble'])}"
    if state["live"]:
        return "on, live"
    if state["here"]:
        return "on; it is live while `hexflow run` or a chat is running"
    return "on, waiting for a WebSocket or `hexflow senses capture`"
