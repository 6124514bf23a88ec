"""`hexflow chats`: everyone's chats with each character."""

import sys
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from hexflow.cli.options import AsJson, Yes, agreed, session
from hexflow.connectors.terminal.screen import counted, harmless, one_line, print_json, say
from hexflow.errors import HexflowError

app = typer.Typer(rich_markup_mode=None, help="List, begin, search, export and delete chats.")

Chat = Annotated[str, typer.Argument(help="Its title in any letter case, or its id.")]
Character = Annotated[str | None, typer.Option(metavar="NAME", help="With this character.")]

Format = Literal["markdown", "json", "sillytavern"]

_LISTED = ("id", "title", "character", "user", "story", "messages")


@app.callback(invoke_without_command=True)
def chats(context: typer.Context) -> None:
    if context.invoked_subcommand is None:
        list_chats()


@app.command("list")
def list_chats(character: Character = None, as_json: AsJson = False) -> None:
    """List the chats, with the one that was last spoken in first."""
    with session("chats") as engine:
        engine.ask("stored")
        found = engine.ask("chats", character=character)
    for chat in found:
        _show(chat, as_json)
    if not found:
        say("There are no chats yet. `hexflow chat` begins one.")


@app.command()
def new(
    title: str,
    character: Character = None,
    story: Annotated[bool, typer.Option("--story", help="Begin it as a story.")] = False,
    as_json: AsJson = False,
) -> None:
    """Begin a chat of your own."""
    from hexflow.schemas.talk import arrival_id

    with session("chats") as engine:
        asked = {"title": title, "character": character, "story": story}
        (chat,) = engine.ask("chat_new", id=arrival_id(), **asked)
    _show(chat, as_json)


@app.command()
def rename(chat: Chat, title: str, as_json: AsJson = False) -> None:
    """Give a chat another title."""
    with session("chats") as engine:
        (renamed,) = engine.ask("chat_rename", chat=chat, title=title)
    _show(renamed, as_json)


@app.command()
def search(words: list[str], character: Character = None, as_json: AsJson = False) -> None:
    """Find chats by their titles, and by what was said in them."""
    with session("chats") as engine:
        engine.ask("stored")
        found = engine.ask("chat_search", words=" ".join(words), character=character)
    for chat in found:
        _show(chat, as_json, "found")
        if chat["found"] and not as_json:
            print(f"    {one_line(chat['found'])}")
    if not found:
        say("No chat holds that.")


@app.command()
def export(
    chat: Chat,
    format: Annotated[Format, typer.Option(help="SillyTavern's is JSON Lines.")] = "markdown",
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Write it here, and do not print it.")
    ] = None,
) -> None:
    """Print a chat, with the take of each reply that counts."""
    from hexflow.home.files import write_private

    with session("chats") as engine:
        (file,) = engine.ask("chat_export", chat=chat, format=format)
    if output:
        write_private(output, file["text"].encode())
        say(f"Wrote {output}. It is not encrypted, and no erasure reaches it.")
    else:
        sys.stdout.write(harmless(file["text"]) if sys.stdout.isatty() else file["text"])


@app.command()
def delete(chat: Chat, yes: Yes = False) -> None:
    """Erase a chat, and what she learned from it."""
    with session("chats") as engine:
        (asked,) = engine.ask("chat_delete", chat=chat)
        if isinstance(asked, dict):
            if not yes and asked["preview"]:
                say(harmless(asked["preview"]))
            if not (yes or agreed(one_line(asked["question"]))):
                raise HexflowError("Nothing was erased. Pass --yes to delete it without asking.")
            (asked,) = engine.ask("chat_delete", chat=chat, agreed=True)
    print(harmless(asked))


def _show(chat: dict[str, Any], as_json: bool, *more: str) -> None:
    if as_json:
        print_json({key: chat[key] for key in (*_LISTED, *more)})
        return
    kind = "a story of " if chat["story"] else ""
    count = counted(chat["messages"], "message")
    who = f"{chat['user']} with {chat['character']}"
    print(one_line(f"{chat['title']} ({who}, {kind}{count}): {chat['id']}"))
