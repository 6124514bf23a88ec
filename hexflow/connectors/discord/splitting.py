"""Cutting a reply into messages that Discord accepts."""

from hexflow.connectors.bots.splitting import split

LIMIT = 2000


def split_reply(text: str, *, unfinished: bool = False, limit: int = LIMIT) -> list[str]:
    return split(text, limit=limit, unfinished=unfinished)
