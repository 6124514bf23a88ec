"""`hexflow chat` and `hexflow run`."""

import io
import signal
import sys
import threading
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from hexflow.cli.options import AsJson, Yes, agreed, session
from hexflow.cli.pin_gate import require_pin
from hexflow.errors import HexflowError, UsageError
from hexflow.features.voice.cli import talk_aloud, talk_through_files
from hexflow.runtime.parts import PARTS

if TYPE_CHECKING:
    from hexflow.attachments.uploads import Upload
    from hexflow.connectors.terminal.chat import Chat


def chat(
    user: Annotated[
        str | None, typer.Option(metavar="NAME", help="Chat as this person, not the owner.")
    ] = None,
    character: Annotated[
        str | None, typer.Option(metavar="NAME", help="Talk to this one, not the default.")
    ] = None,
    title: Annotated[
        str | None, typer.Option("--chat", metavar="TITLE", help="Open this chat, or begin it.")
    ] = None,
    story: Annotated[bool, typer.Option("--story", help="Begin the chat as a story.")] = False,
    attach: Annotated[
        list[Path] | None, typer.Option(metavar="FILE", help="Send it with the first message.")
    ] = None,
    as_json: AsJson = False,
    voice: Annotated[bool, typer.Option("--voice", help="Talk aloud.")] = False,
    listen: Annotated[
        Path | None, typer.Option(metavar="FILE", help="With --voice: hear this recording.")
    ] = None,
    speak: Annotated[
        Path | None, typer.Option(metavar="FILE.wav", help="With --listen: write her voice here.")
    ] = None,
) -> None:
    """Talk to her in private. With piped input, each line is a message."""
    from hexflow.connectors.terminal.chat import Chat
    from hexflow.schemas.names import name_key

    if user is not None and not name_key(user):
        raise UsageError("--user needs a name.")
    if (listen and not voice) or (speak and not listen):
        raise UsageError("Files go with voice: chat --voice --listen FILE --speak FILE.wav.")
    if title is not None and not title.strip():
        raise UsageError("--chat needs a title.")
    if voice and (attach or as_json):
        raise UsageError("--attach and --json are for a chat in writing, not for --voice.")
    files = _uploads(attach) if attach else []
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
    with session("chat") as engine:
        owner = engine.settings.owner
        (person,) = engine.ask("person_named", name=user or owner.name)
        if user and not person["child"]:
            require_pin()
        talk = Chat(engine, person["account"], person["name"], owner.zone)
        talk = talk.opened(title, character, story=story)
        if listen:
            all_answered = talk_through_files(engine, talk, listen, speak)
        else:
            all_answered = (voice and talk_aloud(engine, talk)) or _in_writing(
                talk, files, as_json=as_json
            )
        engine.ask("settle")
    if not all_answered:
        raise typer.Exit(1)


def do(
    name: Annotated[str, typer.Argument(help="Without its slash. `help` lists them.")] = "help",
    words: Annotated[list[str] | None, typer.Argument(help="What follows it in a chat.")] = None,
    yes: Yes = False,
) -> None:
    """Run one of the chat's commands as the owner, such as `hexflow do mood`."""
    from hexflow.connectors.terminal import commands
    from hexflow.connectors.terminal.chat import Chat
    from hexflow.schemas.talk import OWNER

    with session("do") as engine:
        owner = engine.settings.owner
        talk, rest = Chat(engine, OWNER, owner.name, owner.zone), " ".join(words or [])
        if not commands.run(talk, name.removeprefix("/"), rest, lambda asked: yes or agreed(asked)):
            raise HexflowError("Nothing was changed. Pass --yes to go on without asking.")


def _uploads(paths: list[Path]) -> list["Upload"]:
    from hexflow.attachments.uploads import upload_of

    return [upload_of(path) for path in paths]


def _in_writing(talk: "Chat", files: list["Upload"], *, as_json: bool) -> bool:
    from hexflow.connectors.terminal.chat import chat_through_pipe
    from hexflow.home.pipes import take_input
    from hexflow.schemas.talk import PATIENCE_SECONDS

    piped = partial(
        chat_through_pipe, talk, patience=PATIENCE_SECONDS, files=files, as_json=as_json
    )
    if not sys.stdin.isatty():
        lines = io.TextIOWrapper(take_input(), "utf-8-sig", errors="replace", newline="\n")
        return piped(lines)
    if as_json or not sys.stdout.isatty():
        return piped(sys.stdin)
    from hexflow.connectors.terminal.interactive import Terminal

    Terminal(talk, files).run()
    return True


def run(
    only: Annotated[
        str | None,
        typer.Option(
            metavar="NAME,...",
            help=f"Only these of {', '.join(sorted(PARTS))}.",
        ),
    ] = None,
) -> None:
    """Run the flows, the HTTP server and the bots, until Ctrl-C or SIGTERM."""
    from hexflow.runtime.parts import parts_named

    parts = parts_named(only)
    stop = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stop.set())
    with session("run") as engine:
        engine.host(parts, on_stop=stop.set)
        # With no timeout, Windows would not let Ctrl-C through.
        while not stop.wait(1):
            pass
