"""What goes when a server is forgotten, or one person in it."""

from collections.abc import Collection
from dataclasses import replace

from hexflow.home.database import AMONG, json_array
from hexflow.memory.forgetting import (
    ForgetPlan,
    as_one,
    content_terms,
    drawing_on,
    echoes_of_facts,
    plan_messages,
    with_copies,
)
from hexflow.memory.servers import membership, rooms
from hexflow.memory.store import Store
from hexflow.schemas.control import Study
from hexflow.schemas.event import Event
from hexflow.schemas.inner import Bond, Habits
from hexflow.schemas.learned import Assertion
from hexflow.schemas.places import place_of
from hexflow.schemas.servers import Bookmark, HouseRules, Membership, ModeratorAction, ServerRoom
from hexflow.schemas.talk import OWNER, Message, Reply

_RECORDS = [
    each.TYPE for each in (Bookmark, HouseRules, Membership, ModeratorAction, ServerRoom, Study)
]
_NOTICES = (
    "SELECT id FROM replies INDEXED BY replies_by_timer "
    "WHERE body ->> '$.data.occasion' != '' AND body ->> '$.data.about' = ?"
)
_IS_THEIRS = {
    "messages": "account = ?2",
    "assertions": "account = ?2",
    "actions": "account = ?2",
    "replies": "body ->> '$.data.recipient' = ?2",
    "summaries": "?2 IN (SELECT value FROM json_each(body, '$.data.accounts'))",
}


def plan_server(store: Store, server: str) -> ForgetPlan:
    """All that was said there, and what came of it. `server` may also be one room.

    While she is in it, its rules and its moderators' log stay: they still bind her.
    """
    plan, places = _plan(store, server, "")
    if (known := membership(store, server)) and not known.removed:
        return plan
    query = f"SELECT id FROM commands WHERE key {AMONG} AND type {AMONG}"
    records = store.column(query, (json_array(places), json_array(_RECORDS)))
    return replace(plan, commands=[*records, *store.column(_NOTICES, (server,))])


def plan_member(store: Store, server: str, account: str) -> ForgetPlan:
    """What one account said there, to any character, and what came of it."""
    return _plan(store, server, account)[0]


def _plan(store: Store, server: str, account: str) -> tuple[ForgetPlan, set[str]]:
    stores = with_copies(store)
    places = {server, *(r for each in stores for r, its in rooms(each).items() if its == server)}
    return as_one(_plan_in(each, places, account) for each in stores), places


def _plan_in(store: Store, places: Collection[str], account: str) -> ForgetPlan:
    def there(table: str) -> list[str]:
        query = f"SELECT id FROM {table} WHERE conversation {AMONG}"
        return store.column(
            f"{query} AND (?2 = '' OR {_IS_THEIRS[table]})", (json_array(places), account)
        )

    messages, facts, summaries = there("messages"), there("assertions"), there("summaries")
    replies = store.by_id(Reply, "replies", there("replies"))
    plan = plan_messages(store, messages, replies=replies, facts=facts, summaries=summaries)
    entries = store.rows("SELECT id, audience FROM mind WHERE ?1 IN ('', account)", (account,))
    inner = [id_ for id_, audience in entries if place_of(audience).id in places]
    inner += [*there("actions"), *_closeness(store, plan, places)]
    return plan.joined(replace(_echoes(store, plan, places), inner=inner))


def _echoes(store: Store, plan: ForgetPlan, places: Collection[str]) -> ForgetPlan:
    """Elsewhere, as in direct messages, only a reply of hers that repeats what goes."""
    said = _said(plan)
    drew = drawing_on(store, [*(each.id for each in said), *plan.summaries])
    echoes = echoes_of_facts(store, plan)
    found = [*store.by_id(Reply, "replies", drew), *echoes.replies]
    gone = content_terms(" ".join(each.data.text for each in said))
    replies = [r for r in found if r.key in places or gone & content_terms(r.data.text)]
    return replace(echoes, replies=replies)


def _closeness(store: Store, plan: ForgetPlan, places: Collection[str]) -> list[str]:
    """It is one score for a person, wherever they talk, so it goes only with the last of them."""
    people = store.people()
    elsewhere = (
        f"SELECT 1 FROM {table} WHERE account IN (SELECT value FROM json_each(?1)) "
        "AND conversation NOT IN (SELECT value FROM json_each(?2))"
        for table in ("messages", "assertions")
    )
    query, here = " UNION ALL ".join(elsewhere) + " LIMIT 1", json_array(places)
    strangers = [
        account
        for account in {each.data.account for each in _said(plan)}
        if people.person(account) != OWNER
        and not store.rows(query, (json_array(people.accounts(account)), here))
    ]
    query = f"SELECT id FROM mind WHERE account {AMONG} AND type {AMONG}"
    return store.column(query, (json_array(strangers), json_array([Bond.TYPE, Habits.TYPE])))


def _said(plan: ForgetPlan) -> list[Event[Message] | Event[Assertion]]:
    return [*plan.messages, *plan.facts]
