"""Finds the connectors and flows that other packages offer, and keeps them running."""

import asyncio
import re
from collections.abc import Awaitable, Callable, Collection, Sequence
from functools import partial
from importlib.metadata import entry_points
from typing import Any

from hexflow.backoff import restarts
from hexflow.commands.declaration import Command
from hexflow.commands.hub import Hub
from hexflow.connectors.plugin import Connection
from hexflow.errors import HexflowError, UsageError
from hexflow.flows.plugins.claims import Flow, checked, claims_flow, facts_of, group_of
from hexflow.flows.plugins.plugin import Plugin
from hexflow.flows.plugins.reading import Reader
from hexflow.flows.plugins.streams import LogStreams
from hexflow.flows.plugins.topics import Topic
from hexflow.home.settings import PluginsSettings
from hexflow.log.interface import Log
from hexflow.memory.plugin_events import last_for, plugin_topic_counts
from hexflow.memory.store import Store
from hexflow.reply.call import Call
from hexflow.reply.hooks import ReplyHooks
from hexflow.reply.tool import Tool
from hexflow.reply.window import Line, Window
from hexflow.runtime.extension import Extension
from hexflow.runtime.plugin_calls import Calls
from hexflow.runtime.plugin_thread import PluginThread
from hexflow.runtime.sharing import Share
from hexflow.schemas.control import DeadLetter, describe
from hexflow.schemas.event import Event, Payload
from hexflow.schemas.talk import Origin
from hexflow.stream.graph import Graph
from hexflow.stream.operators import Events, Streams
from hexflow.stream.wiring import Wiring

Connector = Callable[[Connection], Awaitable[None]]

_WELL_AFTER_SECONDS = 30
DOOR_COMMANDS = frozenset(
    {"server", "moderation", "join", "leave", "missed", "privacy", "start", "stop", "consent"}
)
"""Commands that a door adds to the registry's. Discord's bot would stop at a second of the name."""
_FLOW_FAILS = "The plugin {name} fails on what it reads. See `hexflow dead-letters list`."


class Plugins:
    def __init__(
        self, settings: PluginsSettings, log: Log, store: Store, say: Callable[[str], None]
    ) -> None:
        self.flows: dict[str, PluginThread] = {}
        self.connectors: dict[str, Connector] = {}
        self.topics: dict[str, Topic[Any]] = {}
        """Those that their flows write, by name."""
        self._settings = settings
        self._log = log
        self._store = store
        self._say = say
        self._commands: list[tuple[str, Command]] = []
        self._tools: list[Tool] = []
        self._readers: dict[str, Callable[[Event[Payload]], Events]] = {}
        """The one step of each reader of facts."""
        self._troubles: dict[str, str] = {}
        self._failing: dict[str, set[str]] = {name: set() for name in settings.enabled}
        """For each flow, the steps or types of event whose latest it failed on."""
        self._connections: dict[str, Connection] = {}
        store.on_erased = self._forget
        for name in dict.fromkeys(settings.enabled):
            try:
                self._load(name)
            except Exception as error:
                self._report(name, f"The plugin {name} is off. {_reason(error)}")

    def options(self, name: str) -> dict[str, Any]:
        return self._settings.options.get(name, {})

    def extension(self, hub: Hub, answers: Origin, parts: frozenset[str]) -> Extension:
        def switch_flows(wiring: Wiring, share: Share) -> None:
            # They may act on the outside, so a replay runs none, and on Kafka one worker does.
            is_on = answers == "live" and "plugins" in parts and share.leads("facts")
            for flow in self.flows.values():
                flow.switch(on=is_on)

        names = self.connectors if "plugins" in parts else {}
        return Extension(
            flows=switch_flows,
            reply=ReplyHooks(note=self._notes),
            tools=[lambda: self._tools],
            connectors=[partial(self.keep_running, name, hub) for name in names],
            health=self.health,
            after_erasure=self.settle,
            close=self._close,
        )

    def commands(self, besides: Collection[str]) -> list[Command]:
        free: dict[str, Command] = {}
        for name, each in self._commands:
            if each.name in besides or each.name in DOOR_COMMANDS or each.name in free:
                self._report(name, f"The plugin {name} cannot add /{each.name}, which exists.")
            else:
                free[each.name] = each
        return list(free.values())

    def graphs(self) -> list[Graph]:
        return [flow.graph for flow in self.flows.values()]

    async def settle(self) -> None:
        for flow in self.flows.values():
            await flow.settle()

    def behind(self, letter: Event[DeadLetter]) -> str | None:
        """The plugin whose step failed."""
        return next((n for n in self.flows if letter.data.step.endswith(f"_{group_of(n)}")), None)

    async def run_again(
        self, name: str, letter: Event[DeadLetter], hub: Hub, afresh: dict[str, dict[str, str]]
    ) -> None:
        """Raises if it fails again. A flow with state reads the log again, once for `afresh`."""
        if step := self._readers.get(name):
            for event in await asyncio.to_thread(self._log.find, letter.caused_by):
                await hub.submit(*await asyncio.to_thread(step, event))
            return
        if name not in afresh:
            afresh[name] = await self.flows[name].letters_afresh()
        if cause := afresh[name].get(letter.id):
            raise HexflowError(cause)

    def health(self) -> dict[str, str]:
        return {f"plugin:{name}": self._condition(name) for name in self._settings.enabled}

    async def keep_running(self, name: str, hub: Hub) -> None:
        """A connector that fails starts again. One that returns has finished."""
        connection = self._connections[name] = Connection(name, self.options(name), hub, self._say)
        loop = asyncio.get_running_loop()
        async for _ in restarts(1, 300, stable_after=_WELL_AFTER_SECONDS):
            recovery = loop.call_later(_WELL_AFTER_SECONDS, self._troubles.pop, name, None)
            try:
                await self.connectors[name](connection)
                return
            except Exception as error:
                self._report(name, f"The plugin {name} stopped, and starts again. {_reason(error)}")
            finally:
                recovery.cancel()

    def _load(self, name: str) -> None:
        if not re.fullmatch("[A-Za-z0-9_-]+", name):
            raise UsageError("Its name may hold only letters, digits, - and _.")
        flows = [entry.load() for entry in entry_points(group="hexflow.flows", name=name)]
        connectors = [entry.load() for entry in entry_points(group="hexflow.connectors", name=name)]
        if not (flows or connectors):
            raise UsageError("No installed package offers it. Install it beside Hexflow.")
        if not all(isinstance(flow, Flow | Plugin) for flow in flows):
            raise UsageError("Its entry point in hexflow.flows is not a hexflow.Flow or Plugin.")
        if flows and isinstance(flows[0], Flow):
            self._add_flow(name, checked(flows[0], partial(self._note_step, name)))
        elif flows:
            self._add_plugin(name, flows[0])
        if connectors:
            self.connectors[name] = connectors[0]

    def _add_flow(self, name: str, flow: Flow) -> None:
        step = self._readers[name] = partial(facts_of, name, flow, self.options(name))

        def wire(stream: Streams, reader: Reader) -> None:
            claims_flow(stream, flow, step)

        self.flows[name] = PluginThread(
            name, wire, self._log, self._store, self._say, rereads=False
        )

    def _add_plugin(self, name: str, plugin: Plugin) -> None:
        calls, written = Calls(name, self.options(name), self._store), dict[str, Topic[Any]]()
        commands = [(name, calls.command(each)) for each in plugin.commands]
        tools = [calls.tool(each, words) for each, words in plugin.tools.items()]
        if flow := plugin.flow:

            def wire(stream: Streams, reader: Reader) -> None:
                own = LogStreams(stream, reader, self.options(name), partial(self._note_step, name))
                flow(own)
                stream.follow_singly()
                written.update((topic.name, topic) for topic in own.written)

            self.flows[name] = PluginThread(
                name, wire, self._log, self._store, self._say, rereads=True
            )
        self._commands += commands
        self._tools += tools
        self.topics |= written

    def _notes(self, call: Call, window: Window) -> list[Line]:
        """They were worded when their events were written, so a reply runs no plugin's code."""
        said = call.last.data
        # A replay has no plugins, and takes their notes from the recording.
        noting = [name for name, topic in self.topics.items() if topic.note]
        topics = plugin_topic_counts(self._store) if said.origin == "replay" else noting
        if not topics:
            return []
        audiences = self._store.people().scope(said.audience, said.account).audiences
        told = {line for exchange in window.exchanges for line in exchange.note}
        lines = (
            Line(event.data.note, (event.id,))
            for topic in topics
            if (event := last_for(self._store, topic, audiences)) and event.data.note
            if call.last.time <= (event.data.note_until or call.last.time)
        )
        return [line for line in lines if line not in told]

    def _forget(self, ids: Sequence[str]) -> None:
        for flow in self.flows.values():
            flow.forget(ids)

    def _close(self) -> None:
        for flow in self.flows.values():
            flow.close()

    def _condition(self, name: str) -> str:
        if name in self._troubles:
            return self._troubles[name]
        if name in self.flows and (trouble := self.flows[name].trouble):
            return trouble
        if self._failing[name]:
            return _FLOW_FAILS.format(name=name)
        if name in self._connections and self._connections[name].is_failing:
            return f"The plugin {name} could not send its last answer."
        return "ok"

    def _note_step(self, name: str, step: str, worked: bool) -> None:
        failing = self._failing[name]
        if worked:
            failing.discard(step)
            return
        if not failing:
            self._say(_FLOW_FAILS.format(name=name))
        failing.add(step)

    def _report(self, name: str, line: str) -> None:
        if self._troubles.get(name) != line:
            self._say(line)
        self._troubles[name] = line


def _reason(error: BaseException) -> str:
    if isinstance(error, BaseExceptionGroup):
        return _reason(error.exceptions[0])
    return f"{error}." if isinstance(error, ImportError) else describe(error)
