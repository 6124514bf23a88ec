"""Gives the facts that a message teaches, read with the turns before it and with what is known."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from functools import cache

from cachetools import LRUCache

from hexflow.language.drafts import with_drafts
from hexflow.language.english.addressing import without_name
from hexflow.language.inline_corrections import corrections_in
from hexflow.language.said import Context, Said
from hexflow.language.statements import PLAY_LASTS, framing_of, own_words
from hexflow.memory.fact_cues import FactCues
from hexflow.memory.folding import fold
from hexflow.memory.people import People
from hexflow.memory.readings import Readings
from hexflow.schemas.event import Event
from hexflow.schemas.imports import ASSISTANT_ACCOUNTS
from hexflow.schemas.learned import Assertion, Claim, asserted, unlearned_mark
from hexflow.schemas.reading import Reading, Understood
from hexflow.schemas.talk import Message

_TURNS_SEEN = 4
_TURNS_RETRACED = 100
_AUTHORS_KEPT = 1000

Told = Iterable[Event[Assertion]]


@dataclass(frozen=True)
class InContext(Understood):
    context: Context


def may_teach(understood: Understood) -> bool:
    said = understood.event.data
    return said.keep and not (said.bot or said.in_story)


class Learning:
    def __init__(self, readings: Readings) -> None:
        self.readings = readings
        self._cues = FactCues(readings.store)

    def of(self, message: Event[Message]) -> InContext:
        """Any stored message, live or imported."""
        if message.data.origin == "import":
            return ImportedTalk(self.readings).skim(message)
        context = self.readings.context(message, self.readings.before(message))
        understood = self.readings.logged(message) or self.readings.read(message, context)
        return InContext(message, understood.reading, context)

    def facts(
        self, heard: InContext, told: Callable[[], Told] | None = None
    ) -> list[Event[Assertion]]:
        """`told` gives the author's earlier assertions, from the store or from this method."""
        message, context, account = heard.event, heard.context, heard.event.data.account
        reader, people = self.readings.reader_for(message), self.readings.store.people
        claims = reader.claims(heard, context)
        held = cache(lambda: _current(told() if told else self._stored(heard), message, people()))

        def known(cues: Collection[str]) -> list[Claim]:
            self._cues.add(account, [c for each in context.earlier for c in reader.claims(each)])
            return held() if self._cues.has_any(people().accounts(account), cues) else []

        text = without_name(own_words(message.data.text, heard.reading.framing), reader.name())
        if corrections := corrections_in(text, context, known):
            mended = {claim.slot for claim in corrections if not claim.retracts}
            claims = [c for c in claims if c.slot not in mended] + corrections
        self._cues.add(account, claims)
        return [asserted(message, claim, reader="rules") for claim in claims]

    def unless_forgotten(self, heard: InContext) -> list[Event[Assertion]]:
        """Read again by newer rules, a message would give an erased fact under a new id."""
        facts = self.facts(heard)
        is_forgotten = facts and self.readings.store.is_erased(unlearned_mark(heard.id))
        return [] if is_forgotten else facts

    def _stored(self, heard: InContext) -> Told:
        store, reader = self.readings.store, self.readings.reader_for(heard.event)
        stored = store.assertions(store.people().accounts(heard.event.data.account))
        # The store may not have the facts of the last turns yet.
        read = {cause for each in stored for cause in each.caused_by}
        fresh = [
            asserted(each.event, claim, reader="rules")
            for each in heard.context.earlier
            if each.id not in read and may_teach(each)
            for claim in reader.claims(each)
        ]
        erased = store.erased_among([each.id for each in fresh])
        return [*stored, *(each for each in fresh if each.id not in erased)]


def _current(told: Told, message: Event[Message], people: People) -> list[Claim]:
    """What held when it was written. Only what may come up there counts."""
    scope = people.scope(message.data.audience, message.data.account)
    earlier = {
        each.id: each
        for each in told
        if each.time <= message.time
        and message.id not in each.caused_by
        and scope.holds(each.data.audience, each.data.account)
    }
    wordings = (
        earlier[fact.wording_id].data.model_copy(update={"text": fact.text, "who": fact.who})
        for fact in fold(earlier.values())
        if fact.current
    )
    return [
        Claim(**{name: getattr(said, name) for name in Claim.model_fields}) for said in wordings
    ]


class ImportedTalk:
    """Skims messages that nobody answers, and follows each author's role-play and pastes."""

    def __init__(self, readings: Readings) -> None:
        self._reader, self._store = readings.reader, readings.store
        self._last: LRUCache[tuple[str, str], tuple[Understood, ...]] = LRUCache(_AUTHORS_KEPT)

    def skim(self, message: Event[Message], reading: Reading | None = None) -> InContext:
        """With a `reading`, that stands, and the message only takes its place in the talk."""
        author = message.key, message.data.account
        earlier = self._last.pop(author, None)
        if earlier is None or earlier[-1].event.time > message.time:
            earlier = self._retraced(message)
        context = Context(message.time, is_for_her=False, earlier=earlier)
        reading = reading or self._framed(self._reader.skim(message.data.text), message, context)
        self._last[author] = (*earlier, Understood(message, reading))[-_TURNS_SEEN:]
        return InContext(message, reading, context)

    def _framed(self, reading: Reading, message: Event[Message], context: Context) -> Reading:
        text = message.data.text
        framing = framing_of(Said(text, text, reading.language, context, self._reader.embed))
        if message.data.source in ASSISTANT_ACCOUNTS:
            framing = with_drafts(framing, text, context)
        return reading.model_copy(update={"framing": framing})

    def _retraced(self, message: Event[Message]) -> tuple[Understood, ...]:
        stored = self._store.events(
            Message,
            "SELECT body FROM messages WHERE conversation = ?1 AND account = ?2 AND at BETWEEN ?3 "
            "AND ?4 AND (at < ?4 OR rowid < (SELECT rowid FROM messages WHERE id = ?5)) "
            "ORDER BY at DESC, rowid DESC LIMIT ?6",
            (
                *(message.key, message.data.account),
                *((message.time - PLAY_LASTS).timestamp(), message.time.timestamp()),
                *(message.id, _TURNS_RETRACED),
            ),
        )
        earlier: tuple[Understood, ...] = ()
        for each in reversed(stored):
            reading = self._framed(Reading(), each, Context(each.time, False, earlier))
            earlier = (*earlier, Understood(each, reading))[-_TURNS_SEEN:]
        return earlier
