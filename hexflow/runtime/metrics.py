"""The engine's Prometheus metrics. They hold numbers, and never a name or a text."""

from prometheus_client import (
    CollectorRegistry,
    Counter,
    Gauge,
    Histogram,
    ProcessCollector,
    generate_latest,
)

from hexflow.runtime.engine import Engine
from hexflow.runtime.storage.inspection import lag
from hexflow.schemas.control import DeadLetter
from hexflow.schemas.event import Event, Payload
from hexflow.schemas.talk import Notice, Reply
from hexflow.schemas.topics import DURABLE_TOPICS, TOPICS, topic_of

_SECONDS = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 120)


class Metrics:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self._events = Counter("hexflow_events", "Events appended.", ["topic"], registry=registry)
        self._lag = Gauge("hexflow_lag_events", "Events to handle.", ["topic"], registry=registry)
        self._replies = Counter("hexflow_replies", "Replies.", ["outcome"], registry=registry)
        self._tokens = Counter("hexflow_tokens", "Estimated.", ["direction"], registry=registry)
        self._errors = Counter("hexflow_errors", "Failures.", ["step"], registry=registry)
        self._up = Gauge("hexflow_part_up", "1 if a part is well.", ["part"], registry=registry)
        self._stages = Histogram(
            "hexflow_reply_stage_seconds",
            "Time from the start of a reply to the end of a stage.",
            ["stage"],
            buckets=_SECONDS,
            registry=registry,
        )
        for topic in TOPICS:
            self._events.labels(topic.name)
        self._errors.labels("held_up")

    def count(self, event: Event[Payload]) -> None:
        self._events.labels(topic_of(event).name).inc()
        match event.data:
            case Reply(outcome=outcome, trace=trace):
                self._replies.labels(outcome).inc()
                self._tokens.labels("prompt").inc(trace.prompt_tokens)
                self._tokens.labels("reply").inc(trace.reply_tokens)
                for stage, milliseconds in trace.milliseconds.items():
                    self._stages.labels(stage).observe(milliseconds / 1000)
            case DeadLetter(step=step):
                self._errors.labels(step).inc()
            case Notice():
                self._errors.labels("held_up").inc()

    def page(self) -> bytes:
        for topic in DURABLE_TOPICS:
            self._lag.labels(topic.name).set(lag(self._engine.log, self._engine.store, topic))
        for part, condition in self._engine.health().items():
            self._up.labels(part).set(condition == "ok")
        return generate_latest(self._registry)
