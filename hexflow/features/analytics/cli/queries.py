"""`analytics summary`, `ask` and `sql`."""

from typing import TYPE_CHECKING, Annotated

import typer

from hexflow.cli.options import AsJson, Since, Until
from hexflow.connectors.terminal.screen import print_json, say
from hexflow.errors import UsageError
from hexflow.features.analytics.cli.options import (
    Archive,
    By,
    Conversation,
    Engine,
    User,
    print_table,
    questions_about,
)

if TYPE_CHECKING:
    import polars as pl

_MOST_PRINTED = 200
_JSON_BATCH = 10_000


def summary(
    user: User = None,
    conversation: Conversation = None,
    since: Since = None,
    until: Until = None,
    by: By = "month",
    engine: Engine = "polars",
    archive: Archive = None,
    as_json: AsJson = False,
) -> None:
    """Who talked, when, about what, and how it felt."""
    from hexflow.features.analytics.summary import summary
    from hexflow.features.analytics.text import sections

    with questions_about(archive, user, conversation, since, until, by, engine) as questions:
        answers = summary(questions)
    if as_json:
        print_json(answers)
        return
    if not answers["messages"]:
        if any(option is not None for option in (user, conversation, since, until)):
            say("No message fits these options.")
        else:
            say("There are no messages to sum up. Talk to her, or use `hexflow import`.")
        return
    print(
        f"Messages: {answers['messages']:,}, {answers['first'][:10]} to {answers['last'][:10]}. "
        f"Replies: {answers['replies']:,}. Current facts: {answers['current_facts']:,}."
    )
    for title, rows in sections(answers):
        if rows:
            print_table(rows, title)


def ask(
    question: Annotated[str | None, typer.Argument(help="Leave it out for the list.")] = None,
    user: User = None,
    conversation: Conversation = None,
    since: Since = None,
    until: Until = None,
    by: By = "month",
    engine: Engine = "polars",
    archive: Archive = None,
    as_json: AsJson = False,
) -> None:
    """The whole answer to one of the summary's questions."""
    from hexflow.features.analytics.questions import QUESTIONS

    if question is None:
        listed = [{"question": name, "gives": q.__doc__} for name, q in QUESTIONS.items()]
        if as_json:
            for row in listed:
                print_json(row)
        else:
            print_table(listed)
        return
    if question not in QUESTIONS:
        raise UsageError(f"There is no question {question!r}. They are: {', '.join(QUESTIONS)}.")
    with questions_about(archive, user, conversation, since, until, by, engine) as questions:
        _print(
            getattr(questions, QUESTIONS[question].__name__)().collect(),
            questions.zone,
            as_json=as_json,
        )


def sql(
    query: Annotated[str, typer.Argument(help="Such as: SELECT count(*) FROM messages")],
    user: User = None,
    conversation: Conversation = None,
    since: Since = None,
    until: Until = None,
    archive: Archive = None,
    as_json: AsJson = False,
) -> None:
    """Query the tables, in Polars' SQL. It cannot change her memory."""
    from hexflow.features.analytics.sql import run_sql

    with questions_about(archive, user, conversation, since, until) as questions:
        _print(run_sql(questions.table, query), questions.zone, as_json=as_json, exact=True)


def _print(frame: "pl.DataFrame", zone: str, *, as_json: bool, exact: bool = False) -> None:
    from hexflow.features.analytics.summary import records

    if as_json:
        for part in frame.iter_slices(_JSON_BATCH):
            for row in records(part, zone, exact=exact):
                print_json(row)
    elif frame.is_empty():
        say("No rows.")
    else:
        print_table(records(frame.head(_MOST_PRINTED), zone, exact=exact))
        if len(frame) > _MOST_PRINTED:
            say(f"{len(frame) - _MOST_PRINTED:,} more rows. --json gives all.")
