"""Keeps the current context while a sense is live, and lets her remark on it."""

import asyncio
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import replace
from datetime import datetime

from hexflow.features.vision.context import Senses
from hexflow.features.vision.remarks import RemarkPolicy
from hexflow.memory.store import Store
from hexflow.reply.guard import fit_to_send
from hexflow.schemas.event import Event, Payload, derive_id, holds
from hexflow.schemas.inner import Nature
from hexflow.schemas.places import Place
from hexflow.schemas.sight import KEY, Context, Shot, Switch
from hexflow.schemas.talk import OWNER, REMARK, Reply
from hexflow.stream.keyed import KeyedState, Tasks

TICK_SECONDS = 2.0
_REMARKS = (
    "SELECT at FROM replies INDEXED BY replies_by_timer WHERE body ->> '$.data.occasion' != '' "
    "AND body ->> '$.data.occasion' = ? ORDER BY at DESC LIMIT 50"
)


class ContextTracker(KeyedState[Event[Payload], Event[Payload]]):
    """With no sense live, it has no timer."""

    def __init__(
        self, store: Store, nature: Callable[[str], Nature], key: str, tasks: Tasks
    ) -> None:
        self._store = store
        self._tasks = tasks
        self._nature = nature
        self._zone = store.settings.owner.zone
        self._senses = Senses()
        self._remarker = RemarkPolicy()
        self._tick: Future[None] | None = None
        rows = store.rows(_REMARKS, (REMARK,))
        self._remarked = [datetime.fromtimestamp(at, self._zone) for (at,) in rows]

    def on_items(self, items: Sequence[Event[Payload]]) -> list[Event[Payload]]:
        is_over = False
        for event in items:
            self._senses.take(event)
            if holds(event, Switch) and not event.data.on:
                self._senses.end(event.data.sense)
                is_over = True
            elif holds(event, Shot):
                is_over |= event.data.last
                self._tick = self._tick or self._tasks.start(asyncio.sleep(TICK_SECONDS))
        return self._news() if is_over and self._tick else []

    def on_result(self, result: Future[None]) -> list[Event[Payload]]:
        news = self._news()
        is_live = holds(context := news[0], Context) and context.data.live
        self._tick = self._tasks.start(asyncio.sleep(TICK_SECONDS)) if is_live else None
        return news

    def _news(self) -> list[Event[Payload]]:
        now = datetime.now(self._zone)
        context = self._senses.merged(now)
        event_id = derive_id(Context.TYPE, now.isoformat())
        news: list[Event[Payload]] = [Event(event_id, now, KEY, context)]
        place = Place("private", OWNER, self._store.default_character())
        if words := self._remarker.remark(
            context, now, self._nature(place.character), self._remarked
        ):
            self._remarked = [now, *self._remarked[:50]]
            reply = Reply(
                conversation=place.conversation,
                audience=place.audience,
                source="terminal",
                source_id="",
                text=words,
                written=words,
                occasion=REMARK,
            )
            news.append(
                fit_to_send(self._store, replace(news[0].causes(reply), key=reply.conversation))
            )
        return news
