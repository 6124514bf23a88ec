"""The engine: the one process that runs a home's flows, writes its store and owns its model."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from functools import cached_property
from typing import TYPE_CHECKING, TypeVar, cast

from hexflow.commands.hub import Hub
from hexflow.home.folder import Home
from hexflow.home.key import load_key
from hexflow.home.settings import Settings
from hexflow.language.detection import guess
from hexflow.language.emotion import EmotionReader
from hexflow.language.reader import Reader
from hexflow.log.interface import Log
from hexflow.memory.inner_life import InnerLife
from hexflow.memory.persona.characters import Characters
from hexflow.memory.readings import Readings
from hexflow.memory.recall.search import Recall
from hexflow.memory.store import Store
from hexflow.models.budget.budget import Budget
from hexflow.models.budget.ledger import Ledger
from hexflow.models.embedded.download import ModelDownload
from hexflow.models.llm import Llm
from hexflow.reply.answerer import Answerer
from hexflow.reply.outage import Outage
from hexflow.reply.prefill import Prefill
from hexflow.reply.prompter import Prompter
from hexflow.reply.services import Services
from hexflow.runtime.better_model import tell_of_a_better_model
from hexflow.runtime.budget_alerts import BudgetAlerts
from hexflow.runtime.extension import Extension
from hexflow.runtime.feature import from_features
from hexflow.runtime.flows import Flows
from hexflow.runtime.malloc_trim import keep_trimming
from hexflow.runtime.parts import MODEL_FLOWS, PARTS
from hexflow.runtime.plugins import Plugins
from hexflow.runtime.progress import FlowProgress
from hexflow.runtime.storage.copies.sweeper import Sweeper
from hexflow.runtime.storage.opening import open_storage
from hexflow.runtime.storage.upkeep import Upkeep
from hexflow.runtime.supervisor import Supervisor
from hexflow.schemas.talk import Origin
from hexflow.sinks.vectors import VectorSink

if TYPE_CHECKING:
    from hexflow.api.access import Access


T = TypeVar("T")


class Engine:
    """It puts the parts together, starts them and closes them."""

    def __init__(
        self,
        home: Home,
        settings: Settings,
        log: Log,
        store: Store,
        say: Callable[[str], None],
        answers: Origin,
        parts: frozenset[str],
    ) -> None:
        self.answers = answers
        self.parts = parts
        self.home = home
        self.settings = settings
        self.log = log
        self.store = store
        self.say = say
        self.url: str | None = None
        """Where the HTTP server listens, if it does."""
        self.awake = asyncio.Event()
        """Set once a command needs the models. One that only reads her memory never sets it."""
        self.attended = asyncio.Event()
        """Set by `run` and a chat. No other command opens a device."""
        self.started_at = time.time()
        self.restart_wanted = asyncio.Event()
        """Its host then puts another engine in its place, with the settings as they are saved."""
        self.supervisor = Supervisor(say)
        self.spawn, self.health = self.supervisor.spawn, self.supervisor.health
        self.hub: Hub = Hub(
            log, store, settings, lambda: self.flows.trouble or log.trouble or self.answerer.trouble
        )

        ledger = Ledger(home.budget, load_key(home), say)
        budget = Budget(settings, ledger, lambda account: store.people().person(account))
        self.llm = Llm(settings.llm, say, budget=budget, prompt_cache=home.prompt_cache)
        self._budget_alerts = BudgetAlerts(budget, self.hub, say)
        self.model_download = ModelDownload(say)
        self.planner = self.llm.sibling(settings.planner.over(settings.llm))
        self.narrator = self.llm.sibling(settings.narrator.over(settings.llm))
        self.recall = Recall(store, settings, say)
        self.vectors = VectorSink(store, self.recall)
        self.characters = Characters(home, say, history=settings.mind.keeps_persona_history)
        self.sweeper = Sweeper(home, store, log, say)
        store.her_name, store.default_character = self.characters.name, self.characters.default
        store.only_in_copies, store.unreached_copies = self.sweeper.orphans, self.sweeper.unreached
        reader = Reader(
            EmotionReader(), self.recall.meaning.for_classifiers, self.characters.default_name
        )
        self.readings = Readings(log, store, reader)
        self.inner = InnerLife(settings, self.characters.persona, store)

        self.plugins = Plugins(settings.plugins, log, store, say)
        self.extensions: list[Extension] = [start(self) for start in from_features("start")]
        self.extensions.append(self.plugins.extension(self.hub, answers, parts))
        self.provided = {kind: part for e in self.extensions for kind, part in e.parts.items()}

        persona, hooks = self.characters.persona, tuple(each.reply for each in self.extensions)
        nature = self.inner.nature
        prompter = Prompter(store, log, self.recall, self.readings, persona, nature, hooks)
        follow = self.hub.forgetter.follow
        services = Services(self.llm, prompter, Outage(say), lambda plan: self.spawn(follow(plan)))
        self.answerer: Answerer = Answerer(services)
        self.prefill = Prefill(self.llm, prompter, self.answerer)

        self.flows: Flows = Flows(self)
        self._progress = FlowProgress(log, store, self.flows, self.plugins.settle)
        self.settle, self.stored = self._progress.settle, self._progress.stored
        self.upkeep = Upkeep(home, settings, log, self.hub, self.settle, say)

    @cached_property
    def access(self) -> "Access":
        from hexflow.api.access import Access

        return Access(self.home.api_token(self.settings), self.home.logins)

    def part(self, kind: type[T]) -> T:
        """What a feature provides under this type."""
        return cast(T, self.provided[kind])

    def wake_models(self) -> None:
        """Only commands that need the models pay for them. Owed replies wait until one does."""
        if self.parts & MODEL_FLOWS:
            self.llm.start()
        self.flows.sharing.join()
        self.awake.set()
        self.wake_embedder()

    def wake_embedder(self) -> None:
        self.vectors.start()

    def attend(self) -> None:
        """Someone is here to talk."""
        self.wake_models()
        self.attended.set()

    def warm(self, conversation: str) -> None:
        if "respond" in self.parts:
            self.spawn(self.answerer.warm(conversation, None))

    async def indexing(self, query: str | None = None) -> AsyncIterator[int]:
        """Embed what lacks a vector, giving the number left as it goes.

        A search does not wait for a backlog that a running engine will finish anyway, nor for the
        multilingual model unless its query needs that.
        """
        await self.settle()
        self.wake_embedder()
        if query and self.attended.is_set() and self.vectors.has_backlog:
            return
        for_download = query is None or guess(query).is_surely_foreign
        while not await asyncio.to_thread(self.vectors.wait, 0.5, for_download=for_download):
            yield await asyncio.to_thread(self.vectors.pending)

    async def scrubbed(self) -> None:
        """Wait until no file holds what was erased."""
        await asyncio.to_thread(self.sweeper.sweep)
        await self._progress.scrubbed()
        for extension in self.extensions:
            if extension.after_erasure:
                await extension.after_erasure()

    async def start(self) -> None:
        self.supervisor.conditions |= {
            "flows": lambda: self.flows.trouble,
            "log": lambda: self.hub.refusal() or self.log.trouble,
            "model": lambda: self.answerer.trouble,
            "persona": lambda: self.characters.trouble,
            "backups": lambda: self.upkeep.trouble or self.sweeper.trouble,
            "vectors": lambda: self.vectors.condition,
        }
        self.supervisor.reports += [each.health for each in self.extensions]
        await self.upkeep.expire()
        self.spawn(self._budget_alerts.run())
        own = self.sweeper.keep_sweeping, self._keep_up, keep_trimming, self.characters.watch
        for task in (*own, *(task for each in self.extensions for task in each.tasks)):
            self.spawn(task())

    async def close(self) -> None:
        await self.supervisor.stop()
        await asyncio.to_thread(self.flows.stop)
        await asyncio.to_thread(self.sweeper.close)
        for extension in self.extensions:
            if extension.close:
                extension.close()
        self.store.end_waiting()
        await asyncio.to_thread(self.flows.sharing.leave)
        await self.model_download.cancel()
        await self.llm.close()
        await asyncio.to_thread(self.llm.budget.close)
        await asyncio.to_thread(self.vectors.close)
        self.recall.close()
        await asyncio.to_thread(self.characters.close)

    async def _keep_up(self) -> None:
        # A command that only looks at her memory should not pay for a backup.
        await self.awake.wait()
        if self.parts & MODEL_FLOWS:
            self.spawn(tell_of_a_better_model(self.home, self.llm, self.say))
        await self.upkeep.run()


@asynccontextmanager
async def running_engine(
    home: Home,
    settings: Settings,
    say: Callable[[str], None],
    answers: Origin = "live",
    parts: frozenset[str] = PARTS,
) -> AsyncIterator[Engine]:
    """The caller holds the home's lock. She answers the messages of one origin."""
    async with AsyncExitStack() as stack:
        log, store = stack.enter_context(open_storage(home, settings))
        engine = Engine(home, settings, log, store, say, answers, parts)
        stack.push_async_callback(engine.close)
        await engine.start()
        yield engine
