"""Resolves what is to be forgotten into the ids that an erasure names."""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, fields, replace
from functools import reduce
from typing import Any

from hexflow.home.database import AMONG, json_array
from hexflow.language.english.addressing import without_name
from hexflow.language.english.facts.values import wording_of
from hexflow.language.english.lexicon import EMPTY_WORDS
from hexflow.language.matching import Matcher, whole_words
from hexflow.language.memory_requests import memory_request_in
from hexflow.language.packs import ENGLISH, line
from hexflow.language.reminder_requests import request_in_words
from hexflow.language.words import terms, words
from hexflow.memory.attachments import attached_to, descriptions
from hexflow.memory.audiences import AUDIENCE, character_in, private_with
from hexflow.memory.chats.greetings import titles_and_greetings
from hexflow.memory.chats.lineage import heirs
from hexflow.memory.fingerprints import likeness
from hexflow.memory.folding import Fact
from hexflow.memory.household import Household
from hexflow.memory.imported_answers import answers_given, answers_to
from hexflow.memory.names import apart_marks
from hexflow.memory.store import Store
from hexflow.memory.surviving_facts import FactSplit, split_facts, without_evidence
from hexflow.schemas import inner as mind
from hexflow.schemas.control import Erasure
from hexflow.schemas.event import Event
from hexflow.schemas.learned import Assertion, Summary, unlearned_mark
from hexflow.schemas.places import place_of
from hexflow.schemas.talk import OWNER, SERVICES, Message, Reply, is_private


@dataclass(frozen=True)
class ForgetPlan:
    """What an erasure would take, for a person to look at first."""

    messages: Sequence[Event[Message]] = ()
    replies: Sequence[Event[Reply]] = ()
    facts: Sequence[Event[Assertion]] = ()
    summaries: Sequence[str] = ()
    commands: Sequence[str] = ()
    inner: Sequence[str] = ()
    """Of `mind`, `thoughts`, `actions`, `perception` and `plugins`, beyond what messages take."""
    spared: Sequence[Event[Assertion] | Event[mind.Plan]] = ()
    """The messages' other facts and their reminders, which stay."""
    quoting: Sequence[Event[Assertion]] = ()
    """The spared facts that must be written again without their evidence."""
    reminders: Sequence[Event[mind.Plan]] = ()
    """The pending reminders that it erases."""
    apart: Sequence[str] = ()
    """The marks that keep the authors apart from their namesakes."""
    rechecks: Sequence[Callable[[], "ForgetPlan"]] = ()
    """Each finds what she has written of it since, even once the rest is erased."""

    def erasure(self) -> Erasure:
        """Give it to the log together with its `stand_ins`."""
        gone = [message.id for message in self.messages]
        derived = [reply.id for reply in self.replies]
        derived += [fact.id for fact in (*self.facts, *self.quoting)]
        answered = {cause for reply in self.replies for cause in reply.caused_by}.difference(gone)
        likenesses = (
            likeness(each.key, each.data.account, each.data.text, each.time)
            for each in self.messages
            if each.data.origin == "import" or each.key.startswith(SERVICES)
        )
        unlearned = {cause for fact in self.facts for cause in fact.caused_by}.difference(gone)
        return Erasure(
            ids=(*gone, *derived, *self.summaries, *self.commands, *self.inner),
            answered=tuple(sorted(answered)),
            outlived=tuple(sorted(self.outlived().intersection(gone))),
            successors=tuple(without_evidence(fact).id for fact in self.quoting),
            likenesses=(*likenesses, *self.apart, *map(unlearned_mark, sorted(unlearned))),
        )

    def expiry(self) -> Erasure:
        """The messages and replies alone: what was learned from them stays."""
        erasure = ForgetPlan(self.messages, self.replies).erasure()
        return erasure.model_copy(update={"expired": True, "likenesses": tuple(self.apart)})

    def written_since(self) -> Erasure:
        found = (recheck() for recheck in self.rechecks)
        return reduce(ForgetPlan.joined, found, ForgetPlan()).erasure()

    def outlived(self) -> set[str]:
        return {
            source
            for each in self.spared
            for source in (
                each.data.sources if isinstance(each.data, mind.Plan) else each.caused_by
            )
        }

    def lost(self) -> list[str]:
        """The facts that go, in words."""
        return list(dict.fromkeys(f.data.text for f in self.facts if not f.data.retracts))

    def lost_reminders(self) -> list[str]:
        return [each.data.text for each in self.reminders]

    def joined(self, other: "ForgetPlan") -> "ForgetPlan":
        def both(name: str) -> list[Any]:
            items = (*getattr(self, name), *getattr(other, name))
            return list({getattr(each, "id", each): each for each in items}.values())

        return ForgetPlan(*(both(field.name) for field in fields(self)))

    def counts(self) -> dict[str, int]:
        return {
            "messages": len(self.messages),
            "replies": len(self.replies),
            "facts": len(self.facts),
            "summaries": len(self.summaries),
        }

    def summary(self) -> str:
        one = {"messages": "message", "replies": "reply", "facts": "fact", "summaries": "summary"}
        one["reminders"] = "reminder"
        counts = (self.counts() | {"reminders": len(self.reminders)}).items()
        named = ", ".join(f"{n:,} {one[kind] if n == 1 else kind}" for kind, n in counts if n)
        others = "what her chats' titles and greetings hold of it" if self.commands else ""
        return named or ("what her mind holds of it" if self.inner else others)


def stand_ins(store: Store, erasure: Erasure) -> list[Event[Assertion]]:
    """The spared facts that a planned erasure writes again."""
    anew = map(without_evidence, _assertions(store, "id", erasure.ids))
    return [fact for fact in anew if fact.id in erasure.successors]


def unreached_note(store: Store, account: str, language: str = ENGLISH) -> str:
    """To follow "Gone." in private. Only the owner is told of paths."""
    if store.people().person(account) != OWNER or not (copies := store.unreached_copies()):
        return ""
    return " " + line(language, "replies", "out_of_reach", listed="; ".join(copies))


def plan_fact(store: Store, fact: Fact) -> ForgetPlan:
    """One fact, the messages that taught it, and her echoes of it."""
    plan = plan_messages(store, fact.message_ids, facts=fact.assertion_ids)
    wording = next(each.data for each in plan.facts if each.id == fact.wording_id)
    holds = whole_words(wording_of(wording).value)
    plan = with_echoes(store, _keeping_other_facts(store, plan, holds, meant=fact.assertion_ids))
    return _with_answers(store, plan, holds)


def _with_answers(store: Store, plan: ForgetPlan, holds: Matcher | None = None) -> ForgetPlan:
    """Add what ChatGPT or Claude answered, which repeats what it was told."""
    answers = answers_to(store, plan.messages, holds)
    return plan.joined(plan_messages(store, answers)) if answers else plan


def _keeping_other_facts(
    store: Store, plan: ForgetPlan, holds: Matcher, *, meant: Collection[str] = ()
) -> ForgetPlan:
    """If only some of a message's facts are to go, keep its other facts and its plans."""
    causes = {cause for fact in plan.facts for cause in fact.caused_by}
    taught = {fact.id: fact for fact in (*plan.facts, *_assertions(store, "message_id", causes))}
    split = split_facts(taught.values(), holds, meant)
    plan = replace(plan, facts=split.gone, spared=split.spared, quoting=split.quoting)
    texts, with_facts = {each.id: each.data.text for each in plan.messages}, plan.outlived()

    def is_meant(made: mind.Plan) -> bool:
        is_named = any(_overlaps(made, texts.get(id_, ""), holds) for id_ in made.sources)
        return bool(holds(made.text)) or is_named or _tells(made, split)

    kept = [each for each in plan.reminders if not is_meant(each.data)]
    plan = replace(plan, spared=[*plan.spared, *kept])
    subjects = {each.data.subject for each in kept}
    made = store.events(
        mind.Plan,
        f"SELECT body FROM mind_sources JOIN mind USING (id) WHERE source_id {AMONG} AND type = ?",
        (json_array(plan.outlived()), mind.Plan.TYPE),
    )
    # Nobody asked for a follow-up, so it stays only beside a fact that does.
    going = [
        each.id
        for each in made
        if each.data.subject not in subjects
        and (with_facts.isdisjoint(each.data.sources) or is_meant(each.data))
    ]
    inner = list(dict.fromkeys([*plan.inner, *going]))
    reminders = [each for each in _reminders(store, [*texts, *inner]) if each not in kept]
    return replace(plan, inner=inner, reminders=reminders)


def _overlaps(made: mind.Plan, message: str, holds: Matcher) -> bool:
    """Whether the words to forget overlap the plan's own words in the message."""
    own = set(_content(made.text))
    rest = re.sub(r"\w+", lambda word: "" if word[0].lower() in own else word[0], message)
    return bool(holds(message)) and not holds(rest)


def _reminders(store: Store, ids: Iterable[str]) -> list[Event[mind.Plan]]:
    """The pending reminders that have one of the ids, or came from a message that has."""
    return store.events(
        mind.Plan,
        "SELECT body FROM mind_now AS now JOIN mind USING (id) WHERE now.type = ?2 "
        "AND NOT now.over AND body ->> '$.data.kind' = 'reminder' AND EXISTS (SELECT 1 FROM "
        "mind_sources AS s WHERE s.id = now.id AND (s.id IN (SELECT value FROM json_each(?1)) "
        "OR source_id IN (SELECT value FROM json_each(?1)))) ORDER BY now.sequence",
        (json_array(ids), mind.Plan.TYPE),
    )


def _tells(made: mind.Plan, split: FactSplit) -> bool:
    """Whether what she means to say would bring up a fact that goes."""
    gone = [fact.data for fact in split.gone]
    if made.kind == "birthday":
        return any(fact.slot == "birthday" for fact in gone)
    values = (word for fact in gone for word in _content(wording_of(fact).value))
    return not content_terms(made.text).isdisjoint(terms(values))


def with_echoes(store: Store, plan: ForgetPlan) -> ForgetPlan:
    """Add her replies that drew on what goes, or repeat a distinctive word from it alone."""
    echoes = _echoes(store, plan) | {reply.id for reply in plan.replies}

    def recheck() -> ForgetPlan:
        late = store.by_id(Reply, "replies", _echoes(store, plan) - echoes)
        # Fixed words, such as the "Gone." itself, are no echo.
        return ForgetPlan(replies=[reply for reply in late if reply.data.trace.model])

    replies, rechecks = store.by_id(Reply, "replies", echoes), (*plan.rechecks, recheck)
    return _with_answers(store, replace(plan, replies=replies, rechecks=rechecks))


def _echoes(store: Store, plan: ForgetPlan) -> set[str]:
    gone = {message.id for message in plan.messages}
    names = {each: store.her_name(each) for each in {m.data.character for m in plan.messages}}
    said = (without_name(m.data.text, names[m.data.character]) for m in plan.messages)
    statements = (text for text in said if not (memory_request_in(text) or request_in_words(text)))
    telling = {word for text in statements for word in _distinctive_words(text)}
    telling.update(word for fact in plan.facts for word in _content(fact.data.text)[-1:])
    telling.difference_update(word for fact in plan.spared for word in words(fact.data.text))
    places = (json_array(_where_known(store, plan.messages)),)
    texts = "SELECT id, body ->> '$.data.text' FROM {} WHERE conversation " + AMONG
    for id_, text in store.rows(texts.format("messages"), places):
        if id_ not in gone:
            telling.difference_update(words(text))
    echoes = [
        id_ for id_, text in store.rows(texts.format("replies"), places) if telling & {*words(text)}
    ]
    facts = [fact.id for fact in plan.facts]
    seen = [description.id for description in descriptions(store, gone)]
    echoes += drawing_on(store, [*(gone - plan.outlived()), *seen, *facts, *plan.summaries])
    return set(echoes)


def echoes_of_facts(store: Store, plan: ForgetPlan) -> ForgetPlan:
    """Her later echoes of the messages that taught a fact.

    Among all the words of a long chat or a server, many would be taken for echoes.
    """
    sources = {cause for fact in plan.facts for cause in fact.caused_by}
    if not (teaching := [message for message in plan.messages if message.id in sources]):
        return ForgetPlan()
    return echoes_from(store, ForgetPlan(teaching, facts=plan.facts))


def echoes_from(store: Store, plan: ForgetPlan) -> ForgetPlan:
    """A reply that came before the first of its messages is no echo of them."""
    found, began = with_echoes(store, plan), plan.messages[0].time
    replies = [reply for reply in found.replies if reply.time >= began]
    return ForgetPlan(replies=replies, rechecks=found.rechecks)


def _where_known(store: Store, messages: Sequence[Event[Message]]) -> set[str]:
    """Their own conversations, and the private ones in which they could be recalled."""
    people, audiences = store.people(), set[str]()
    for audience, account in {(m.data.audience, m.data.account) for m in messages}:
        audiences |= people.private_hearers(audience, account)
    chats = store.column("SELECT DISTINCT conversation FROM messages")
    hearing = (chat for chat in chats if place_of(chat).audience in audiences)
    own = {message.key for message in messages}
    return {*own, *audiences, *hearing, *(heir for each in own for heir in heirs(store, each))}


def drawing_on(store: Store, memory_ids: Collection[str]) -> list[str]:
    """Of all that a reply recalled, it drew on the best, and on any that it shares a word with."""
    rows = store.rows(
        "SELECT replies.id, body ->> '$.data.text', recalled.key, ifnull(memories.text, '') "
        "FROM replies, json_each(body, '$.data.trace.recalled') AS recalled "
        "LEFT JOIN memories ON memories.id = recalled.value ->> 'id' "
        f"WHERE recalled.value ->> 'id' {AMONG}",
        (json_array(memory_ids),),
    )
    return [
        id_
        for id_, reply, place, memory in rows
        if place == 0 or content_terms(reply) & content_terms(memory)
    ]


def plan_words(store: Store, holds: Matcher, *, of: str | None = None) -> ForgetPlan:
    """All that holds some words; with `of`, only that person's, and her echoes of it."""
    accounts = None if of is None else store.people().accounts(of)
    return as_one(_plan_words(each, holds, accounts) for each in with_copies(store))


def _plan_words(store: Store, holds: Matcher, accounts: Collection[str] | None) -> ForgetPlan:
    def found(table: str, matches: Matcher, *fields: str, own: bool = False) -> list[str]:
        texts = " || char(0) || ".join(f"(body ->> '$.data.{field}')" for field in fields)
        query, mine = f"SELECT id, {texts} FROM {table}", own and accounts is not None
        with store.database.read() as db:
            if mine:
                rows = db.execute(f"{query} WHERE account {AMONG}", (json_array(accounts or ()),))
            else:
                rows = db.execute(query)
            return [id_ for id_, text in rows if matches(text)]

    facts = found("assertions", holds, "text", "evidence", own=True)
    # Without the fact that corrects them, these would show their wrong value again.
    mended = {
        mistake.event_id
        for fact in _assertions(store, "id", facts)
        for mistake in fact.data.corrects
        if holds(mistake.instead) or mistake.event_id in fact.caused_by
    }

    def holding(table: str, *fields: str, own: bool = False) -> list[str]:
        corrected = _ids(store, f"SELECT id FROM {table} WHERE id {AMONG}", mended)
        return list(dict.fromkeys([*found(table, holds, *fields, own=own), *corrected]))

    message_ids = [*holding("messages", "text", own=True), *attached_to(store, holds, accounts)]
    message_ids += [] if accounts is None else answers_given(store, accounts, holds)
    places = {message.key for message in store.by_id(Message, "messages", message_ids)}
    taught = _assertions(store, "message_id", message_ids)
    sources = {*message_ids, *facts, *(fact.id for fact in taught)}

    def is_theirs(audience: str) -> bool:
        """Elsewhere, the same words are her talk with someone else."""
        return accounts is None or (is_private(audience) and place_of(audience).id in accounts)

    def her_words() -> ForgetPlan:
        replies = [
            r
            for r in store.by_id(Reply, "replies", holding("replies", "text", "written"))
            if r.key in places or is_theirs(r.data.audience) or _recalled(r, sources)
        ]
        summaries = [
            summary.id
            for summary in store.by_id(Summary, "summaries", holding("summaries", "text"))
            if summary.key in places or is_theirs(summary.data.audience)
        ]
        held = "SELECT id, audience, account, words FROM {} WHERE words != ''"
        inner = [
            id_
            for table in ("mind", "actions", "plugin_events")
            for id_, audience, account, text in store.rows(held.format(table))
            if holds(text) and (is_theirs(audience) or account in (accounts or ()))
        ]
        return ForgetPlan(replies=replies, summaries=summaries, inner=inner)

    hers = her_words()
    plan = plan_messages(
        store, message_ids, replies=hers.replies, facts=facts, summaries=hers.summaries
    )
    inner = list(hers.inner)
    if accounts is None or OWNER in accounts:
        sights = store.rows("SELECT id, words FROM perception WHERE words != ''")
        inner += [id_ for id_, text in sights if holds(text)]
    named = [id_ for id_, text in titles_and_greetings(store, accounts) if holds(text)]
    plan = replace(plan, inner=inner, commands=named, rechecks=[her_words])
    return _with_answers(store, _keeping_other_facts(store, plan, holds))


def plan_person(store: Store, person: str) -> ForgetPlan:
    """All that someone said, and her echoes of it."""
    accounts, is_young = store.people().accounts(person), Household(store).is_young(person)
    return as_one(_plan_person(each, accounts, is_young=is_young) for each in with_copies(store))


def _plan_person(store: Store, accounts: Collection[str], *, is_young: bool) -> ForgetPlan:
    message_ids = _ids(store, f"SELECT id FROM messages WHERE account {AMONG}", accounts)
    message_ids += answers_given(store, accounts)
    facts = _ids(store, f"SELECT id FROM assertions WHERE account {AMONG}", accounts)
    summaries = _ids(
        store,
        "SELECT DISTINCT summaries.id FROM summaries, json_each(body, '$.data.accounts') "
        f"WHERE value {AMONG}",
        accounts,
    )
    to_them = store.events(
        Reply,
        f"SELECT body FROM replies WHERE {private_with(AUDIENCE)} {AMONG} "
        f"OR body ->> '$.data.recipient' {AMONG}",
        (json_array(accounts),) * 2,
    )
    plan = plan_messages(store, message_ids, replies=to_them, facts=facts, summaries=summaries)
    # Kid mode follows links, so a child's "forget everything" must not undo them.
    spared = " AND type != 'link'" if is_young else ""
    subject = f"ifnull({private_with('subject')}, subject)"
    commands = _ids(store, f"SELECT id FROM commands WHERE {subject} {AMONG}{spared}", accounts)
    inner = store.rows(
        f"SELECT id FROM mind WHERE account {AMONG} OR {private_with('audience')} {AMONG}",
        (json_array(accounts),) * 2,
    )
    inner += store.rows(f"SELECT id FROM actions WHERE account {AMONG}", (json_array(accounts),))
    # One that was produced can be here without its causes.
    inner += store.rows(
        f"SELECT id FROM plugin_events WHERE account {AMONG} OR {private_with('audience')} {AMONG}",
        (json_array(accounts),) * 2,
    )
    inner += store.rows("SELECT id FROM perception") if OWNER in accounts else []
    return replace(with_echoes(store, plan), commands=commands, inner=[id_ for (id_,) in inner])


def plan_character(store: Store, character: str) -> ForgetPlan:
    """All that she was told, said and thought, and others' replies that drew on it."""
    return as_one(_plan_character(each, character) for each in with_copies(store))


def _plan_character(store: Store, character: str) -> ForgetPlan:
    def hers(table: str, column: str = AUDIENCE) -> list[str]:
        query = f"SELECT id FROM {table} WHERE {character_in(column)} = ? ORDER BY rowid"
        return store.column(query, (character,))

    messages, facts, summaries = hers("messages"), hers("assertions"), hers("summaries")
    said = {*hers("replies"), *drawing_on(store, [*messages, *facts, *summaries])}
    replies = store.by_id(Reply, "replies", said)
    plan = plan_messages(store, messages, replies=replies, facts=facts, summaries=summaries)
    inner = [*hers("mind", "audience"), *hers("actions", "audience")]
    return replace(plan, commands=hers("commands", "key"), inner=inner)


def plan_messages(
    store: Store,
    message_ids: Collection[str],
    *,
    replies: Iterable[Event[Reply]] = (),
    facts: Iterable[str] = (),
    summaries: Iterable[str] = (),
) -> ForgetPlan:
    """Messages with all that they directly caused, and whatever else is given."""
    users = f"SELECT summary_id FROM summary_sources WHERE source_id {AMONG}"
    episodes = {*summaries, *_ids(store, users, message_ids)}
    caused = _ids(store, f"SELECT id FROM assertions WHERE message_id {AMONG}", message_ids)
    offers = _ids(
        store,
        "SELECT replies.id FROM replies, json_each(body, '$.data.offers_to_erase') "
        f"WHERE value {AMONG}",
        message_ids,
    )
    timed = _ids(
        store,
        "SELECT replies.id FROM replies, json_each(body, '$.data.trace.recalled') "
        f"WHERE body ->> '$.data.occasion' != '' AND value ->> 'id' {AMONG}",
        message_ids,
    )
    replies = (*replies, *store.by_id(Reply, "replies", offers + timed))
    messages = store.by_id(Message, "messages", message_ids)
    taught = _assertions(store, "id", {*facts, *caused})
    authors = {*(m.data.account for m in messages), *(fact.data.account for fact in taught)}
    return ForgetPlan(
        messages,
        list({reply.id: reply for reply in (*store.takes_of(message_ids), *replies)}.values()),
        taught,
        sorted({*episodes, *_ids(store, users, episodes)}),
        reminders=_reminders(store, message_ids),
        apart=apart_marks(store, authors),
    )


def with_copies(store: Store) -> list[Store]:
    """Talk that a restore took back is in her backups alone."""
    return [store, *filter(None, [store.only_in_copies()])]


def as_one(plans: Iterable[ForgetPlan]) -> ForgetPlan:
    """The store's plan and its copies'. She writes nothing more in a copy."""
    own, *copies = plans
    return reduce(ForgetPlan.joined, (replace(each, rechecks=()) for each in copies), own)


def _assertions(store: Store, column: str, among: Iterable[str]) -> list[Event[Assertion]]:
    query = f"SELECT body FROM assertions WHERE {column} {AMONG} ORDER BY rowid"
    return store.events(Assertion, query, (json_array(among),))


def _content(text: str) -> list[str]:
    return [word for word in words(text) if len(word) > 2 and word not in EMPTY_WORDS]


def content_terms(text: str) -> set[str]:
    return set(terms(set(_content(text))))


def _distinctive_words(text: str) -> list[str]:
    """Names, numbers, and each sentence's last word of substance, where its point tends to be."""
    marked = " ".join(re.findall(r"(?<=[a-z,] )[A-Z]\w+|\w*\d\w*", text))
    last = (word for sentence in re.split(r"[.!?\n]+", text) for word in _content(sentence)[-1:])
    return [*_content(marked), *last]


def _recalled(reply: Event[Reply], ids: Collection[str]) -> bool:
    return any(memory.id in ids for memory in reply.data.trace.recalled)


def _ids(store: Store, query: str, among: Iterable[str]) -> list[str]:
    return store.column(query, (json_array(among),))
