"""`hexflow sense`: try one of her senses. Nothing is stored."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from hexflow.cli.options import AsJson
from hexflow.cli.sense_video import video
from hexflow.connectors.terminal.screen import one_line, print_json, say

app = typer.Typer(rich_markup_mode=None, no_args_is_help=True)


@app.callback()
def sense() -> None:
    """Try one of her senses. Nothing is stored."""


@app.command()
def text(
    words: Annotated[str, typer.Argument(help="With -, one text a line from standard input.")],
    as_json: AsJson = False,
) -> None:
    """Show the sentiment and emotions that she reads in a text."""
    from hexflow.language.emotion import EmotionReader
    from hexflow.schemas.talk import well_formed

    reader = EmotionReader()
    for line in sys.stdin if words == "-" else [words]:
        (felt,) = reader.read([well_formed(line.rstrip("\r\n"))])
        if as_json:
            print_json(felt.model_dump())
        else:
            print(f"{felt.sentiment:+.2f}  {', '.join(felt.emotions)}", flush=True)


@app.command()
def audio(
    files: Annotated[
        list[str], typer.Argument(metavar="FILE...", help="WAV, FLAC, OGG, MP3 or M4A.")
    ],
    as_json: AsJson = False,
) -> None:
    """Show the words that she hears in sound files."""
    from hexflow.features.voice.hearing.files import BadAudio, read_audio
    from hexflow.features.voice.hearing.recogniser import load_recogniser
    from hexflow.home.folder import Home
    from hexflow.schemas.talk import well_formed

    recogniser = load_recogniser(Home.find().settings().voice, say)
    failed = False
    for file in files:
        try:
            heard = recogniser.transcribe_stream(read_audio(file))
        except BadAudio as error:
            say(well_formed(str(error)).replace("\n", " "))
            failed = True
            continue
        if as_json:
            print_json({"file": well_formed(file), "text": heard})
        else:
            print(one_line(f"{well_formed(file)}: {heard or '(nobody speaks)'}"), flush=True)
    if failed:
        raise typer.Exit(1)


@app.command()
def screen(
    picture: Annotated[
        Path | None,
        typer.Option("--annotate", metavar="FILE", help="Write the window, with what she read."),
    ] = None,
    read: Annotated[bool, typer.Option("--read", help="Show the writing in it too.")] = False,
    wait: Annotated[
        float, typer.Option(min=0, max=600, help="Seconds in which to go to another window.")
    ] = 0,
    as_json: AsJson = False,
) -> None:
    """Show what she makes of the active window."""
    from hexflow.cli.sense_screen import show_screen

    show_screen(picture, read=read, wait=wait, as_json=as_json)


app.command()(video)
