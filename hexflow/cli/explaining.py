"""`hexflow why`, `flows` and `dead-letters`."""

from typing import Annotated, Any

import typer

from hexflow.cli.inner import mood_line
from hexflow.cli.options import AsJson, session
from hexflow.connectors.terminal.screen import harmless, one_line, print_json, say
from hexflow.errors import UsageError

letters = typer.Typer(rich_markup_mode=None, no_args_is_help=True, help="List and retry failures.")

Branch = tuple[str, list["Branch"]]
_STAGES = {"prompt": "prompt ready", "first_token": "first token", "done": "done"}


def why(
    event_id: Annotated[
        str | None, typer.Argument(help="A reply, or a message. Default: the last reply.")
    ] = None,
    prompt: Annotated[
        bool, typer.Option("--prompt", help="Also print what the model was given.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Show how a reply came about."""
    with session("why") as engine:
        (reply,) = engine.ask("why", event_id=event_id, prompt=prompt)
    if as_json:
        print_json(reply)
        return
    print(f"{reply['id']}  {reply['time'][:19]}  {one_line(reply['conversation'])}")
    tags = "".join(f"[{emotion}] " for emotion in reply["emotions"])
    print(one_line(f"{reply['outcome']}: {tags}{reply['text']} {reply['reason']}"))
    _print_tree(_causes(reply), "")
    for turn in reply.get("prompt", ()):
        print(f"\n── {turn['role']}\n{harmless(turn['content'])}")
    if reply.get("prompt_remark"):
        print(f"\n{reply['prompt_remark']}")


def _causes(reply: dict[str, Any]) -> list[Branch]:
    from hexflow.character.inner.relationships import level

    branches: list[Branch] = []
    for message in reply["messages"]:
        details = [f"taught: {fact}" for fact in message["facts"]]
        details += [f"led to {e['topic']}: {e['value']}" for e in message["plugin_events"]]
        if message["sentiment"] is not None:
            details.insert(0, f"felt {message['sentiment']:+.2f}: {', '.join(message['emotions'])}")
        branches.append((f'{message["user"]} said "{message["text"]}"', [(d, []) for d in details]))
    if reply["occasion"]:
        branches.append((f"a {reply['occasion']} came due", []))
    if (feeling := reply["feeling"]) and feeling["label"]:
        branches.append((f"her mood: {mood_line(feeling)}", []))
    if feeling and (score := feeling["closeness"]) is not None:
        branches.append((f"their relationship: {level(score)}, {score:.1f}", []))
    branches += filter(None, map(_step, reply["steps"]))
    branches += [(f"{e['topic']} noted: {e['note']}", []) for e in reply["plugin_notes"]]
    memories: list[Branch] = [
        (f"{m['score']:.2f} {m['kind']} {(m['time'] or '')[:10]} {m['user']}: {m['text']}", [])
        for m in reply["recalled"]
    ]
    branches.append(("recalled" if memories else "recalled nothing", memories))
    times: list[Branch] = [
        (f"{ms:,.0f} ms: {_STAGES.get(stage, stage)}", [])
        for stage, ms in reply["milliseconds"].items()
    ]
    sizes = f"about {reply['prompt_tokens']} tokens in, {reply['reply_tokens']} out"
    return [*branches, (f"{reply['model']}, {sizes}" if reply["model"] else "no model", times)]


def _step(step: dict[str, Any]) -> Branch | None:
    match step["type"]:
        case "task.plan":
            tools = ", ".join(step["tools"]) or "no tool"
            return f"planned: {step['action']} ({tools})", [(each, []) for each in step["steps"]]
        case "task.act":
            thought: list[Branch] = [(step["thought"], [])] if step["thought"] else []
            return f"round {step['round']}: {step['tool']} {step['arguments']}", thought
        case "task.outcome":
            verb = "asked" if step["awaits_a_yes"] else "failed" if step["failed"] else "gave"
            pages: list[Branch] = [(page["url"], []) for page in step["citations"]]
            return f"round {step['round']} {verb}: {step['text'][:500]}", pages
        case "task.refinement":
            return f"refined to: {step['text']}", []
    return None


def _print_tree(branches: list[Branch], indent: str) -> None:
    for place, (label, children) in enumerate(branches, start=1):
        is_last = place == len(branches)
        print(f"{indent}{'└─' if is_last else '├─'} {one_line(label)}")
        _print_tree(children, indent + ("   " if is_last else "│  "))


def flows() -> None:
    """Draw the running dataflow, as Mermaid."""
    with session("flows") as engine:
        print(*engine.ask("flows"))


@letters.command("list")
def list_letters(as_json: AsJson = False) -> None:
    """Show each event that a step failed on, and why."""
    with session("dead-letters") as engine:
        found = engine.ask("dead_letters")
    for letter in found:
        data = letter["data"]
        line = f"{letter['id']}  {letter['time'][:19]}  {data['step']}: {one_line(data['cause'])}"
        print_json(letter) if as_json else print(line)
    if not (found or as_json):
        say("There are no dead letters.")


@letters.command()
def retry(
    ids: Annotated[list[str] | None, typer.Argument(help="From `dead-letters list`.")] = None,
    every: Annotated[bool, typer.Option("--all", help="Retry every one.")] = False,
) -> None:
    """Run failed events through their step again. A letter goes once its event succeeds."""
    if bool(ids) == every:
        raise UsageError("Name the letters to retry, or pass --all.")
    with session("dead-letters") as engine:
        results = engine.ask("retry", ids=ids)
    if not results:
        say("There are no dead letters.")
    for result in results:
        print(f"{result['id']}  {one_line(result['failure'] or 'done')}")
    if any(result["failure"] for result in results):
        raise typer.Exit(1)
