"""What was sent and what came back, kept apart from the engine; and the audit against it."""

import math
import re
from collections import Counter, defaultdict
from contextlib import closing
from dataclasses import dataclass, field

from hexflow.home.folder import Home
from hexflow.home.key import load_key
from hexflow.home.settings import Settings
from hexflow.log.embedded import EmbeddedLog
from hexflow.memory.store import Store
from hexflow.schemas.event import Event
from hexflow.schemas.topics import DEAD_LETTERS, HISTORY, MESSAGES, REPLIES
from tests.harness import decrypted_pages

MARK = re.compile(r"\bn\d+n\b")
"""Each typed or imported message ends in one of its own."""
SECRET = re.compile(r"(?i)zq\d+qz")


@dataclass
class Entry:
    user: str
    text: str
    expires: float = math.inf
    is_imported: bool = False
    is_erased: bool = False
    id: str = ""
    reply: dict | None = None

    def is_kept(self, now):
        return not self.is_erased and now < self.expires


@dataclass
class Ledger:
    entries: list[Entry] = field(default_factory=list)
    erased_secrets: set[str] = field(default_factory=set)
    unreadable: list[str] = field(default_factory=list)
    done: Counter = field(default_factory=Counter)
    breaches: Counter = field(default_factory=Counter)
    """Those that show as they happen."""

    def erase(self, is_meant):
        for entry in filter(is_meant, self.entries):
            entry.is_erased = True
            self.erased_secrets.update(secrets_in(entry.text))


def secrets_in(text):
    return {secret.lower() for secret in SECRET.findall(text)}


def audit(ledger, path, now):
    """How often each promise was broken, in a home whose engine has stopped."""
    logged, replies, letters, stored = _contents(Home(path))
    copies, answers = defaultdict(list), defaultdict(list)
    for message in logged:
        mark = MARK.search(message.data.text)
        copies[mark[0] if mark else message.id].append(message.id)
    for reply in replies:
        for cause in reply.caused_by:
            answers[cause].append(reply.id)

    def found(entry):
        mark = MARK.search(entry.text)
        return copies.get(mark[0] if mark else entry.id, [])

    kept = [entry for entry in ledger.entries if entry.is_kept(now)]
    gone = [entry for entry in ledger.entries if not entry.is_kept(now)]
    gone_ids = {entry.id for entry in gone}

    def is_answered_once(entry):
        reply = entry.reply
        # A reply goes with any message that it answers or draws on, and with a word that it holds.
        sources = [
            *reply["caused_by"],
            *(each["id"] for each in reply["data"]["trace"]["recalled"]),
        ]
        may_be_gone = gone_ids.intersection(sources) or secrets_in(reply["data"]["text"])
        return answers[entry.id] == [reply["id"]] or (may_be_gone and not answers[entry.id])

    pages = decrypted_pages(path)
    on_disk = secrets_in(pages.decode("latin-1"))
    kept_secrets = {secret for entry in kept for secret in secrets_in(entry.text)}
    known = {id_ for entry in ledger.entries for id_ in found(entry)}
    return {
        "Lost": sum(not found(entry) for entry in kept),
        "Logged twice, or never sent": len(logged) - sum(map(bool, map(found, ledger.entries))),
        "In only one of the log and the store": len(stored ^ known),
        "Not answered exactly once": sum(not is_answered_once(e) for e in kept if e.reply),
        "Imported, and answered": sum(bool(answers[found(e)[0]]) for e in _imported(kept, found)),
        "Erased or expired, and still logged": sum(bool(found(entry)) for entry in gone),
        "Erased words in a decrypted page": len(on_disk & ledger.erased_secrets),
        "Kept words that this search misses": len(kept_secrets - on_disk),
        "Sounds or pictures on disk": pages.count(b'"pcm"') + pages.count(b'"jpeg"'),
        "Unreadable events with no dead letter": len(set(ledger.unreadable) - letters),
    }


def _imported(entries, found):
    return (entry for entry in entries if entry.is_imported and found(entry))


def _contents(home):
    key = load_key(home)
    with (
        closing(EmbeddedLog(home.log, key)) as log,
        closing(Store(home.store, key, Settings())) as store,
    ):

        def events(*topics):
            records = (record for topic in topics for record in log.scan(topic, {}))
            return [record.event for record in records if isinstance(record.event, Event)]

        letters = {cause for letter in events(DEAD_LETTERS) for cause in letter.caused_by}
        stored = {id_ for (id_,) in store.rows("SELECT id FROM messages")}
        return events(MESSAGES, HISTORY), events(REPLIES), letters, stored
