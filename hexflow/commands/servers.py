"""The Discord servers that she knows, and erasing what she learned in one."""

import asyncio
from collections import Counter
from typing import Annotated, Literal

from pydantic import Field
from typing_extensions import TypedDict

from hexflow.commands.context import Context, catch_up
from hexflow.commands.declaration import CHATS, Caller, Question, Who, command
from hexflow.commands.erasure import ErasurePlan, erase_and_report, offered
from hexflow.errors import UsageError
from hexflow.memory.forgetting import ForgetPlan
from hexflow.memory.server_forgetting import plan_server
from hexflow.memory.servers import memberships, rooms
from hexflow.memory.store import Store
from hexflow.schemas.topics import HISTORY, STORED_TOPICS

_LIVE = tuple(topic for topic in STORED_TOPICS if topic is not HISTORY)


class KnownServer(TypedDict):
    id: str
    name: str
    status: Literal["present", "removed", "unknown", "channel"]
    """`unknown` if she has not seen it herself. A `channel` is one whose server she cannot tell."""
    removed: str | None
    messages: int


@command("servers", who=Who.OWNER_WITH_PIN)
async def servers(context: Context, /) -> list[KnownServer]:
    """List the Discord servers that she is in, or holds anything of."""
    await context.settle()
    return list((await asyncio.to_thread(_known, context.store)).values())


@command("plan_server_erasure", who=Who.OWNER_WITH_PIN)
async def plan_server_erasure(context: Context, /, server: str) -> ErasurePlan:
    """Show what would go with a server."""
    await context.settle()
    plan = await asyncio.to_thread(_plan, context.store, server)
    return {**offered(context, plan), "summary": summary_of(plan)}


@command("erase_server", who=Who.OWNER, doors=CHATS)
async def erase_server(
    context: Context,
    caller: Caller,
    /,
    server: Annotated[str, Field(description="Its id, or its name.")],
    agreed: bool = False,
) -> str | Question:
    """Erase all that she learned in a Discord server."""
    await catch_up(context, caller, *_LIVE)
    plan = await asyncio.to_thread(_plan, context.store, server)
    if not plan.erasure().ids:
        return "Nothing is left of that server."
    if not agreed:
        return Question(f"Erase {summary_of(plan)} for good?", "Erase")
    return await erase_and_report(context, caller, plan)


def summary_of(plan: ForgetPlan) -> str:
    has_memories = any(plan.counts().values()) or plan.inner
    return plan.summary() if has_memories else "the server's name, rules and log"


def _plan(store: Store, given: str) -> ForgetPlan:
    known, name = _known(store), given.strip().casefold()
    found = [server for server, each in known.items() if name in (server, each["id"])]
    found = found or [s for s, each in known.items() if name and name == each["name"].casefold()]
    if len(found) > 1:
        ids = ", ".join(known[server]["id"] for server in found)
        raise UsageError(f"Several servers have that name. Give the id: {ids}.")
    if not found:
        raise UsageError("She holds nothing of such a server. `hexflow servers` lists them.")
    return plan_server(store, found[0])


def _known(store: Store) -> dict[str, KnownServer]:
    joined, placed = memberships(store), rooms(store)
    counts = Counter(dict.fromkeys([*joined, *(its or room for room, its in placed.items())], 0))
    for room, count in store.rows("SELECT conversation, count(*) FROM messages GROUP BY 1"):
        if room in placed:
            counts[placed[room] or room] += count
    known: dict[str, KnownServer] = {}
    for server, count in counts.most_common():
        entry = known[server] = KnownServer(
            id=server if server in placed else server.rpartition(":")[2],
            name="",
            status="channel" if server in placed else "unknown",
            removed=None,
            messages=count,
        )
        if seen := joined.get(server):
            entry["name"], entry["status"] = seen.name, "removed" if seen.removed else "present"
            entry["removed"] = seen.removed.isoformat() if seen.removed else None
    return known
