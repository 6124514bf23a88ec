"""Her memory: `recall`, `facts`, `memories`, `feelings`, `state`; and `rebuild`."""

import sys
from datetime import datetime
from typing import Annotated, Any, Literal

import typer

from hexflow.cli.inner import inner_lines, with_whom
from hexflow.cli.options import AsJson, CharacterName, progress_bar, session, wait_until_recallable
from hexflow.connectors.terminal.screen import one_line, print_json, say


def recall(
    query: Annotated[str, typer.Argument(help="With -, one query a line from standard input.")],
    conversation: Annotated[str | None, typer.Option(metavar="ID", help="Only this one.")] = None,
    kind: Annotated[
        Literal["message", "fact", "summary"] | None,
        typer.Option(help="Only memories of this kind."),
    ] = None,
    k: Annotated[int, typer.Option("-k", min=1, help="How many to give.")] = 10,
    as_json: AsJson = False,
) -> None:
    """Search her memory by keyword and meaning, over all audiences."""
    with session("recall") as engine:
        wait_until_recallable(engine, None if query == "-" else query)
        for text in (line.rstrip("\r\n") for line in sys.stdin) if query == "-" else [query]:
            (found,) = engine.ask("recall", query=text, k=k, kind=kind, conversation=conversation)
            if as_json:
                print_json(found)
                continue
            for hit in found["hits"]:
                print(
                    f"{hit['score']:6.2f}  {hit['time'][:10]}  {hit['kind']:<7}  "
                    + one_line(f"{hit['user']}: {hit['text']}".removeprefix(": "))[:300]
                    + with_whom(hit)
                )
            if not found["hits"]:
                say("She has no such memories.")


def facts(
    user: Annotated[str | None, typer.Option(metavar="NAME", help="Only this person's.")] = None,
    past: Annotated[bool, typer.Option("--all", help="Also those that no longer hold.")] = False,
    character: Annotated[
        str | None, typer.Option(metavar="NAME", help="Only what she knows.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """List what she knows about people."""
    with session("facts") as engine:
        known = engine.ask("facts", user=user, past=past, character=character)
    for fact in known:
        print_json(fact) if as_json else print(_fact_line(fact))
    if not (known or as_json):
        say(f"She knows nothing about {user or 'anyone'} yet.")


def memories(
    important: Annotated[bool, typer.Option("--important", help="Pinned or weighty ones.")] = False,
    pinned: Annotated[bool, typer.Option("--pinned", help="Only pinned ones.")] = False,
    topic: Annotated[str | None, typer.Option(metavar="WORD", help="Only on this topic.")] = None,
    limit: Annotated[int, typer.Option("-n", min=0, help="How many; 0 for all.")] = 50,
    as_json: AsJson = False,
) -> None:
    """List the messages that she remembers, with their topics."""
    with session("memories") as engine:
        listed = engine.ask(
            "memories", limit=limit or -1, important=important, pinned=pinned, topic=topic
        )
    for m in listed:
        line = f"{m['user']}: {m['text'][:200]} [{', '.join(m['topics'])}]{with_whom(m)}"
        start = f"{m['id']}  {m['time'][:10]} {'*' if m['pinned'] else ' '} "
        print_json(m) if as_json else print(start + one_line(line))
    if not (listed or as_json):
        say("She has no such memories.")


def feelings(
    user: Annotated[str | None, typer.Option(metavar="NAME", help="Default: you.")] = None,
    since: Annotated[
        datetime | None, typer.Option(formats=["%Y-%m-%d"], help="Default: this month.")
    ] = None,
    by: Literal["day", "week", "month"] = "week",
    as_json: AsJson = False,
) -> None:
    """Show how someone's mood has gone, by the sentiment of their messages."""
    with session("feelings") as engine:
        periods = engine.ask("feelings", user=user, since=since and since.isoformat(), by=by)
    for p in periods:
        line = f"{by} of {p['from']}  {p['sentiment']:+.2f}  {p['messages']:>5} messages  "
        print_json(p) if as_json else print(line + ", ".join(p["emotions"]))
    if not (periods or as_json):
        say("There are no messages from that time.")


def state(character: CharacterName = None, as_json: AsJson = False) -> None:
    """Show her state as of the last event."""
    with session("state") as engine:
        (now,) = engine.ask("state", character=character)
    print_state(now, as_json=as_json)


def print_state(now: dict[str, Any], *, as_json: bool) -> None:
    if as_json:
        print_json(now)
        return
    print(f"Messages: {now['messages']:,}\nFacts: {len(now['facts']):,}")
    for fact in now["facts"]:
        print(f"  {_fact_line(fact)}")
    for line in inner_lines(now):
        print(line)


def rebuild() -> None:
    """Make the store again from the log. It calls no language model."""
    from hexflow.runtime.storage import opening

    with session("rebuild") as engine:
        with progress_bar("Reading the log") as report:
            count = opening.rebuild(engine.home, engine.settings, report)
        wait_until_recallable(engine)
    say(f"Rebuilt the store from {count:,} events.")


def _fact_line(fact: dict[str, Any]) -> str:
    remarks = [fact["type"]]
    if fact["date_precision"] == "day":
        remarks.append(fact["event_date"])
    if not fact["current"]:
        remarks.append(f"until {fact['until'][:10]}" if fact["until"] else "past")
    return one_line(f"{fact['user']} {fact['text']} ({', '.join(remarks)}){with_whom(fact)}")
