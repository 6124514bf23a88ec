"""The chat's slash commands. Each acts for the person who is chatting, and for nobody else."""

import re
from collections.abc import Callable
from contextlib import suppress

from hexflow.connectors.terminal.chat import Chat
from hexflow.connectors.terminal.screen import harmless, one_line
from hexflow.errors import UsageError
from hexflow.schemas.talk import OWNER

_COMMAND = re.compile(r"(/[A-Za-z]+)(?:\s+(.*))?", re.S)


def is_command(line: str) -> bool:
    return bool(_COMMAND.fullmatch(line.strip()))


def run(chat: Chat, line: str) -> None:
    name, *rest = line.split(maxsplit=1)
    name = name.lower()
    if name not in COMMANDS:
        raise UsageError(f"There is no command {name}. /help lists them.")
    COMMANDS[name](chat, "".join(rest).strip())


def _help(chat: Chat, rest: str) -> None:
    """this list"""
    for name, command in COMMANDS.items():
        print(f"{name:<10} {command.__doc__}")
    print("Alt-Enter starts a new line. Up and Ctrl-R bring back what you said.")


def _facts(chat: Chat, rest: str) -> None:
    """what she knows about you"""
    facts = chat.link.ask("own_facts", account=chat.account)
    for line in facts:
        print(one_line(line))
    if not facts:
        print("She knows nothing about you yet.")


def _correct(chat: Chat, rest: str) -> None:
    """#TAG TEXT: put what is true in the place of a fact"""
    tag, _, text = rest.partition(" ")
    (change,) = chat.link.ask("correct", account=chat.account, tag=tag, text=text)
    print(one_line(change))


def _forget(chat: Chat, what: str) -> None:
    """WORDS, #TAG or `everything`: erase what you said, after a look at it"""
    (plan,) = chat.link.ask("plan_own_erasure", account=chat.account, what=what)
    if not plan["erasure"]["ids"]:
        print("Nothing of yours matches.")
        return
    print(harmless(plan["preview"]))
    with suppress(EOFError):
        if input(f"Erase {plan['summary']} for good? [y/N] ").strip().lower() in ("y", "yes"):
            # More may have been said while the question stood.
            (plan,) = chat.link.ask("plan_own_erasure", account=chat.account, what=what)
            (done,) = chat.link.ask("erase", erasure=plan["erasure"])
            print("Gone.")
            for copy in done["unreached"] if chat.account == OWNER else ():
                print(one_line(f"Out of her reach, and may still hold it: {copy}"))


def _recall(chat: Chat, query: str) -> None:
    """WORDS: search what she may bring up with you"""
    if not query:
        raise UsageError("Say what to look for: /recall my cat")
    (found,) = chat.link.ask("recall", query=query, k=5, account=chat.account)
    for hit in found["hits"]:
        print(f"{hit['time'][:10]}  {one_line(hit['user'])}: {one_line(hit['text'])[:200]}")
    if not found["hits"]:
        print("She remembers nothing yet.")


def _remember(chat: Chat, text: str) -> None:
    """TEXT: have her keep it, pinned"""
    _personal(chat, "remember", chat.user, text)


def _reminders(chat: Chat, tag: str) -> None:
    """yours; with a #TAG, cancel that one"""
    _personal(chat, "reminders", tag)


def _link(chat: Chat, code: str) -> None:
    """a code that makes you the same person on Discord or Telegram; with a CODE, use it"""
    _personal(chat, "link", code)


def _personal(chat: Chat, command: str, *words: str) -> None:
    (answer,) = chat.link.ask("personal", account=chat.account, command=command, words=words)
    print(harmless(answer))


def _approve(chat: Chat, digest: str) -> None:
    """HASH: accept a change that she has made to herself; alone, show those that wait"""
    _decide(chat, digest, approved=True)


def _reject(chat: Chat, digest: str) -> None:
    """HASH: throw that change away"""
    _decide(chat, digest, approved=False)


def _decide(chat: Chat, digest: str, *, approved: bool) -> None:
    (answer,) = chat.link.ask("decide", account=chat.account, digest=digest, approved=approved)
    print(harmless(answer))


def _status(chat: Chat, rest: str) -> None:
    """the condition of each part"""
    (parts,) = chat.link.ask("health")
    for part, condition in parts.items():
        print(f"{part:<9} {one_line(condition)}")


def _quit(chat: Chat, rest: str) -> None:
    """leave"""
    raise EOFError


COMMANDS: dict[str, Callable[[Chat, str], None]] = {
    "/facts": _facts,
    "/correct": _correct,
    "/forget": _forget,
    "/recall": _recall,
    "/remember": _remember,
    "/reminders": _reminders,
    "/link": _link,
    "/approve": _approve,
    "/reject": _reject,
    "/status": _status,
    "/help": _help,
    "/quit": _quit,
}
