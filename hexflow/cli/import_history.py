"""`hexflow imports`: what each import added, and undoing one."""

from typing import Annotated, Any

import typer

from hexflow.cli.options import AsJson, Yes, agreed, session
from hexflow.connectors.terminal.screen import counted, one_line, print_json, say
from hexflow.errors import HexflowError

app = typer.Typer(rich_markup_mode=None, help="List imports, see what one taught her, or undo it.")

Id = Annotated[
    str | None, typer.Argument(metavar="[ID]", help="From `imports list`. Default: the last one.")
]


@app.callback(invoke_without_command=True)
def imports(context: typer.Context) -> None:
    if context.invoked_subcommand is None:
        list_imports()


@app.command("list")
def list_imports(as_json: AsJson = False) -> None:
    """List the imports, the latest first."""
    with session("imports") as engine:
        found = engine.ask("imports")
    for each in found:
        when = each["time"][:16].replace("T", " ")
        print_json(each) if as_json else print(one_line(f"{each['id']}  {when}  {_extent(each)}"))
    if not found:
        say("There is no import.")


@app.command()
def show(import_id: Id = None, as_json: AsJson = False) -> None:
    """Say what she learned from an import."""
    with session("imports") as engine:
        (learned,) = engine.ask("learned_from_import", import_id=import_id)
    print_json(learned) if as_json else print(account_of(learned))


@app.command()
def undo(import_id: Id = None, yes: Yes = False, as_json: AsJson = False) -> None:
    """Erase what an import added and what came of it. Its files can be imported again."""
    with session("imports") as engine:
        (learned,) = engine.ask("learned_from_import", import_id=import_id)
        if not yes:
            say(account_of(learned))
            if not agreed("Erase that, and her replies that drew on it?"):
                raise HexflowError("Nothing was erased. Pass --yes to undo it without asking.")
        (done,) = engine.ask("undo_import", import_id=learned["id"])
    if as_json:
        print_json({"id": learned["id"], **done["counts"]})
    else:
        print(one_line(done["summary"]))
    for copy in done["unreached"]:
        say(f"Out of her reach, and may still hold it: {copy}")


def account_of(learned: dict[str, Any]) -> str:
    count, shown = learned["fact_count"], learned["facts"]
    facts = (
        "She learned no facts from it." if not count else f"She learned {counted(count, 'fact')}"
    )
    facts += "" if not count else ", among them:" if count > len(shown) else ":"
    lines = (one_line(_extent(learned)), facts, *(f"  {one_line(fact)}" for fact in shown))
    return "\n".join(lines)


def _extent(record: dict[str, Any]) -> str:
    text = counted(record["messages"], "message")
    if record["messages"]:
        days = " to ".join(dict.fromkeys(record[end][:10] for end in ("since", "until")))
        text += f" in {counted(record['conversations'], 'conversation')}"
        text += f" ({', '.join(record['sources'])}), {days}"
    if people := record["people"]:
        others = record["people_count"] - len(people)
        text += f", by {', '.join(people)}" + (f" and {counted(others, 'other')}" if others else "")
    linked = ", ".join(record["linked"])
    return f"{text}. Taken to be you: {linked}." if linked else f"{text}."
