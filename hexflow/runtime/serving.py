"""What `hexflow run` adds to the engine: the models, the HTTP server and the bots."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial

from fastapi import Depends, FastAPI

from hexflow.api.app import create_app, owner_only
from hexflow.api.backlog import Backlog
from hexflow.api.completions import completion_routes
from hexflow.api.console import console_routes
from hexflow.api.desktop import OverlayContext, desktop_route
from hexflow.api.history_upload import history_route
from hexflow.api.pages import page_routes
from hexflow.api.rate_limit import RateLimiter
from hexflow.api.server import http_server
from hexflow.api.takes import take_routes
from hexflow.commands.cards import thumbnail
from hexflow.commands.memory import search
from hexflow.connectors.bots.context import BotContext
from hexflow.connectors.bots.service import chat_service
from hexflow.reply.plain_answers import PlainAnswers
from hexflow.runtime.commands import registry_of
from hexflow.runtime.engine import Engine
from hexflow.runtime.extension import Sensors
from hexflow.runtime.feature import from_features
from hexflow.runtime.metrics import Metrics
from hexflow.schemas.places import Place
from hexflow.schemas.talk import OWNER


def bot_context(engine: Engine) -> BotContext:
    return BotContext(
        engine.hub,
        registry_of(engine),
        engine.say,
        engine.characters.default_name,
        engine.inner.nature,
        lambda text: any(each.is_command(text) for each in engine.extensions),
        engine.characters,
        lambda each: thumbnail(engine.home, each, engine.characters.persona(each)),
    )


def app_of(engine: Engine, metrics: Metrics) -> FastAPI:
    settings, access, sensors = engine.settings, engine.access, engine.part(Sensors)
    rates = RateLimiter(settings.api.messages_per_minute)
    backlog = Backlog(settings.api.most_waiting, engine.hub.waiting)
    app = create_app(
        engine,
        access=access,
        hosts=[settings.api.host, *settings.api.hosts],
        health=engine.health,
        live=sensors.live,
        search=partial(search, engine),
        metrics=metrics.page,
        rates=rates,
        backlog=backlog,
    )
    plain = PlainAnswers(engine.llm, engine.store, engine.answerer)
    as_a_model = completion_routes(
        engine.hub, rates, backlog, plain, engine.characters, owner=settings.owner.name
    )
    for router in (as_a_model, take_routes(engine.hub, rates)):
        app.include_router(router, dependencies=[Depends(owner_only(access))])
    app.include_router(console_routes(access, registry_of(engine), owner=settings.owner.name))
    app.include_router(history_route(access, registry_of(engine), settings, engine.home.path))
    overlay = OverlayContext(
        settings.owner.name, engine.characters.default_name, sensors.live, sensors.switch_off
    )
    app.include_router(desktop_route(engine.hub, access, overlay))
    for routes in from_features("routes"):
        app.include_router(routes(engine))
    app.include_router(page_routes())
    return app


@asynccontextmanager
async def serving(engine: Engine, *, is_first_run: bool = False) -> AsyncIterator[None]:
    """At a first run, no model is fetched until the newcomer has chosen one."""
    settings = engine.settings
    metrics = Metrics(engine)
    app = app_of(engine, metrics)
    async with AsyncExitStack() as stack:
        stack.enter_context(engine.log.watch(metrics.count))
        if "http" in engine.parts:
            url = await stack.enter_async_context(http_server(app, settings.api))
            engine.url = url
            source = "api.token" if settings.api.token else engine.home.api_token_file
            engine.say(f"Listening on {url}. The token is in {source}.")
        else:
            engine.say(f"Running {', '.join(sorted(engine.parts))}.")
        engine.inner.is_serving = True
        if not is_first_run:
            engine.attend()
        engine.characters.persona(default := engine.characters.default())
        engine.warm(Place("private", OWNER, default).conversation)
        if settings.upgrade.check:
            from hexflow.runtime.installation.update_check import check_weekly

            engine.spawn(check_weekly(engine.home, engine.say))
        for service, bot in settings.bots.items():
            if bot.token and service in engine.parts:
                _start_bot(engine, service)
        for extension in engine.extensions:
            for connector in extension.connectors:
                engine.spawn(connector())
        yield


def _start_bot(engine: Engine, service: str) -> None:
    bot = chat_service(service).bot(bot_context(engine), engine.settings)
    engine.supervisor.conditions[service] = lambda: bot.condition
    engine.spawn(bot.run())
