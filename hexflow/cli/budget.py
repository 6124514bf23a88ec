"""`hexflow budget`."""

from datetime import datetime

from hexflow.cli.options import AsJson, session
from hexflow.connectors.terminal.screen import one_line, print_json


def budget(as_json: AsJson = False) -> None:
    """Show today's replies and tokens: in all, and by server and person."""
    from hexflow.commands.budget import spending_line

    with session("budget") as engine:
        spendings = engine.ask("budget")
    for each in spendings:
        if as_json:
            print_json(each)
        else:
            print(one_line(spending_line(each)))
    if not as_json:
        print(f"It starts again at {datetime.fromisoformat(spendings[0]['resets']):%H:%M %Z}.")
