"""All that a bot has to send: first what earlier runs left, then what is written from now on."""

import asyncio
from collections.abc import Callable, Iterator

from hexflow.connectors.hub import Hub, Outbound
from hexflow.errors import StorageError


async def follow_outbox(
    hub: Hub,
    source: str,
    route: Callable[[Outbound], None],
    *,
    say: Callable[[str], None],
    waits: Iterator[float],
) -> None:
    # Listening starts first, so that no reply falls between the outbox and the log.
    with hub.listen() as outbound:
        left, told = None, False
        while left is None:
            try:
                left = await hub.outbox(source)
            except StorageError as error:
                if not told:
                    say(f"{source.capitalize()}: replies are held up. {error}")
                told = True
                await asyncio.sleep(next(waits))
        for reply in left:
            route(reply)
        while True:
            if (event := await outbound.get()).data.source == source:
                route(event)
