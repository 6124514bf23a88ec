"""From a member's question to the text that answers it."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import partial

import discord

from hexflow.connectors.discord.failures import REQUEST_FAILURES
from hexflow.connectors.discord.missed import points
from hexflow.connectors.discord.missed.access import Readable, has_age_limit, may_read
from hexflow.connectors.discord.missed.backlog import (
    FURTHEST_BACK,
    MOST_MESSAGES,
    Backlog,
    Said,
    backlog_of,
    weighed,
)
from hexflow.connectors.discord.missed.inert import inert
from hexflow.connectors.discord.missed.points import Point
from hexflow.connectors.discord.names import account_of, conversation_of, server_of
from hexflow.connectors.discord.reading import MessageReader, audience_of
from hexflow.connectors.discord.session import BotSession
from hexflow.errors import HexflowError
from hexflow.language.kid_filter import is_unsafe_for_kids
from hexflow.language.packs import line
from hexflow.memory.household import Household
from hexflow.models.llm import Llm, OverBudget
from hexflow.models.tokens import clipped
from hexflow.safety.output_filter import Situation, passes_filter
from hexflow.schemas.talk import Placed
from hexflow.schemas.topics import COMMANDS

MODEL_SECONDS = 240.0
_HISTORY_SECONDS = 60.0
_QUOTED_TOKENS = 45
_MOST_FOR_THE_ASKER = 5


@dataclass(frozen=True)
class Request:
    id: int
    """Of the message or the interaction. Nothing later is read."""
    asker: discord.Member
    channel: Readable
    asked_in: object
    language: str
    since: datetime | None = None

    def line(self, name: str, **words: object) -> str:
        return line(self.language, "missed", name, **words)


@dataclass(frozen=True)
class Summariser:
    session: BotSession
    reader: MessageReader

    async def answer(self, request: Request) -> str:
        hub, asker = self.session.context.hub, request.asker
        await hub.caught_up(COMMANDS)
        household = await asyncio.to_thread(Household, hub.store)
        try:
            async with asyncio.timeout(_HISTORY_SECONDS):
                if refusal := await self._refusal(request, household):
                    return request.line(refusal)
                backlog = await backlog_of(
                    request.channel, asker.id, since=request.since, before=request.id
                )
        except discord.Forbidden:
            return request.line("closed_to_me")
        except (TimeoutError, *REQUEST_FAILURES):
            return request.line("unreachable")
        place = Placed(
            conversation=conversation_of(request.channel.id),
            audience=audience_of(request.channel, asker.id),
        )
        return await self._summary(
            request, backlog, for_child=household.is_for_child(place, [account_of(asker.id)])
        )

    async def _refusal(self, request: Request, household: Household) -> str:
        channel = request.channel
        if not await may_read(request.asker, channel):
            return "closed_to_you"
        if not await may_read(channel.guild.me, channel):
            return "closed_to_me"
        # Discord tells a bot nobody's age, but whoever is in such a channel has passed its gate.
        is_young = household.is_young(account_of(request.asker.id))
        if has_age_limit(channel) and (is_young or not has_age_limit(request.asked_in)):
            return "age_limit"
        return "" if self.session.client.intents.message_content else "no_content"

    async def _summary(self, request: Request, backlog: Backlog, *, for_child: bool) -> str:
        news = [
            each
            for each in backlog.messages
            if not (each.is_system() or self.reader.is_hers(each))
            and (request.since or each.author.id != request.asker.id)
        ]
        authors = {each.author.id for each in news}
        hidden = await asyncio.to_thread(self._to_leave_out, request, authors)
        kept = [each for each in news if each.author.id not in hidden]
        said = weighed(kept, self.reader, request.asker, self.session.context.hub.now())
        withheld = len(news) - len(kept)
        if for_child:
            safe = await asyncio.to_thread(_safe_for_kids, said)
            said, withheld = safe, withheld + len(said) - len(safe)
        found, notes = await self._points(request, said, for_child=for_child)
        if backlog.bound:
            notes.append(request.line(backlog.bound, most=MOST_MESSAGES, days=FURTHEST_BACK.days))
        if withheld:
            notes.append(request.line("withheld", count=withheld))
        if news:
            notes.append(request.line("from_the_start", link=news[0].jump_url))
        heading = request.line(
            "heading" if news else "nothing",
            channel=request.channel.mention,
            since=discord.utils.format_dt(backlog.since),
            messages=len(news),
            people=len(authors),
        )
        sayable = partial(self.session.rulebook.sayable, request.channel.guild.id)
        body = _body(request, found, said, lambda text: inert(sayable(text)))
        return "\n".join([heading, *body, *([f"-# {' '.join(notes)}"] if notes else ())])

    def _to_leave_out(self, request: Request, authors: set[int]) -> set[int]:
        """Those who said no to being remembered, and those whom moderators have her ignore."""
        store, now = self.session.context.hub.store, discord.utils.utcnow()
        rules = self.session.rulebook.of(request.channel.guild.id)
        return {
            author
            for author in authors
            if store.consent(account_of(author)) is False or rules.ignores(account_of(author), now)
        }

    async def _points(
        self, request: Request, said: list[Said], *, for_child: bool
    ) -> tuple[list[Point], list[str]]:
        """With notes on how they came about. So few messages are quicker to read themselves."""
        if len(said) <= points.MOST_POINTS:
            return points.with_highlights([], said), []
        try:
            async with asyncio.timeout(MODEL_SECONDS):
                shown, found = await self._from_the_model(request, said)
        except OverBudget:
            return points.with_highlights([], said), [request.line("no_budget")]
        except (HexflowError, TimeoutError):
            shown, found = [], []
        situation = Situation(request.language, for_child, has_moderators=True)
        if not (found := [each for each in found if passes_filter(each.text, situation)]):
            return points.with_highlights([], said), [request.line("no_model")]
        notes = [request.line("partly_read", read=len(shown))] if shown != said else []
        return points.with_highlights(found, said), notes

    async def _from_the_model(
        self, request: Request, said: list[Said]
    ) -> tuple[list[Said], list[Point]]:
        llm, channel = self.session.context.part(Llm), request.channel
        model = await llm.info()
        if not (shown := points.fitting(said, model)):
            return [], []
        with llm.budget.charged(account_of(request.asker.id), server=server_of(channel.guild.id)):
            answer = await llm.consult(
                points.prompt_for(shown, request.language),
                conversation=f"missed:{request.id}",
                schema=points.schema_for(shown),
                max_tokens=points.answer_tokens(model),
            )
        return shown, points.points_in(answer, shown, request.language)


def _body(
    request: Request, found: Sequence[Point], said: Sequence[Said], plain: Callable[[str], str]
) -> list[str]:
    def links(sources: Sequence[Said]) -> str:
        return ", ".join(f"[{plain(each.author)}](<{each.link}>)" for each in sources)

    def quotation(source: Said) -> str:
        return f'{links([source])}: "{plain(clipped(source.text, _QUOTED_TOKENS))}"'

    lines = [
        f"- {plain(each.text)} ({links(each.sources)})"
        if each.text
        else f"- {quotation(each.sources[0])}"
        for each in found
    ]
    if theirs := [each for each in said if each.is_for_asker]:
        more = "…, " if len(theirs) > _MOST_FOR_THE_ASKER else ""
        lines.append(request.line("for_you", links=more + links(theirs[-_MOST_FOR_THE_ASKER:])))
    return lines


def _safe_for_kids(said: Sequence[Said]) -> list[Said]:
    return [each for each in said if not is_unsafe_for_kids(f"{each.author}: {each.text}")]
