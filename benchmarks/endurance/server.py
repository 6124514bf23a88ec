"""The life of a server, in rounds. In the simulated year, a round is a day."""

import json
import math
import random
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import UTC, datetime
from http import HTTPStatus

from benchmarks.endurance.ledger import Entry, secrets_in
from benchmarks.endurance.people import CHANNELS, PEOPLE, ROOMS, Lines
from hexflow.connectors.discord.names import event_id_of
from hexflow.home.folder import Home
from hexflow.home.key import load_key
from hexflow.log.embedded import EmbeddedLog
from tests import callers
from tests.callers import PATIENCE
from tests.fakes.discord_server import GENERAL, HEX, direct
from tests.harness import eventually

DAY = 86_400
WEEK = 7
_MONTH = 4 * WEEK
_IMPORTED = 300
_FRAMES = 30
_QUIET_SECONDS = 7
"""Long enough for her background work to get the model."""


class Server:
    def __init__(self, engine, discord, ledger, video, per_round):
        self._engine, self._home = engine, engine.home
        self._discord = discord
        self._ledger = ledger
        self._per_round = per_round
        self._chance = random.Random(1)
        self._lines = Lines(self._chance)
        self._question, self._pictures = callers.question(), callers.pictures(video, _FRAMES)
        self._secrets = []
        self._in_order = threading.Lock()
        self._archive = self._home.path.with_name("history.jsonl")

    def open(self):
        self._home.run("senses", "on", "camera", "--elsewhere")
        self._engine.start()
        self._discord.wait_for(lambda: self._discord.connected, PATIENCE)
        for person in PEOPLE:
            if person.discord_id:
                self._consent(person)

    def play(self, number, *, may_kill):
        """Whatever else a round holds happens during its talk."""
        day, is_kill = number % WEEK, may_kill and number % (2 * WEEK) == 2
        leaver = self._leaver() if number % _MONTH == 18 else None
        present = [person for person in PEOPLE if person != leaver]
        talk = [(self._chance.choice(present), self._lines.usual()) for _ in range(self._per_round)]
        if day == 0:
            guests = [person for person in present if not person.discord_id]
            tellers = (self._chance.choice(guests), self._chance.choice(present))
            talk += [(person, self._lines.secret()) for person in tellers]
        # Discord lists no direct chats for a bot, so a first one cannot be caught up on.
        talk = [(*said, self._place(said[0], in_a_room=is_kill)) for said in talk]
        with ThreadPoolExecutor(4) as writers, ThreadPoolExecutor() as others:
            sent = [writers.submit(self._say, *said) for said in talk]
            chores = [self._kill] if is_kill else self._chores(number, leaver)
            for chore in [others.submit(chore) for chore in chores]:
                chore.result()
            entries = [each.result() for each in sent]
        self._await_replies(entries)
        self._secrets += [entry for entry in entries if secrets_in(entry.text)]
        if day == WEEK - 1:
            self._rest()

    def shown_wrongly(self):
        shown = Counter(
            t for channel in list(self._discord.channels) for t in self._discord.shown(channel)
        )
        replies = {
            entry.reply["id"]: entry.reply["data"] for entry in self._ledger.entries if entry.reply
        }
        return sum(shown[reply["text"]] != 1 for reply in replies.values() if _is_posted(reply))

    def _chores(self, number, leaver):
        monthly = {8: self._import, 18: lambda: self._forget_person(leaver), 22: self._import_again}
        weekly = {1: self._disturb, 3: self._browse, 5: self._forget_word}
        return filter(None, [monthly.get(number % _MONTH), weekly.get(number % WEEK)])

    def _place(self, person, *, in_a_room):
        if in_a_room or self._chance.random() < 0.6:
            return self._chance.choice(CHANNELS if person.discord_id else ROOMS)
        return person.discord_id and direct(person.discord_id)

    def _say(self, person, text, place):
        entry = Entry(person.name, text, math.inf if person.consents else time.time() + DAY)
        if person.discord_id:
            mention = f"<@{HEX}> " * (place in CHANNELS)
            # The stand-in numbers a message before it posts it.
            with self._in_order:
                number = self._discord.say(person.discord_id, place, mention + text)
            entry.id = event_id_of(place, number)
        else:
            body = {"id": text[-20:], "user": person.name, "text": text, "conversation": place}
            # One in ten comes twice, as from a client that missed the answer.
            for _ in range(2 if text.endswith("0n") else 1):
                answer = self._engine.request("POST", "/api/messages", json=body)
            entry.id = answer.raise_for_status().json()["id"]
        self._ledger.entries.append(entry)
        self._ledger.done["Messages on Discord" if person.discord_id else "Messages over HTTP"] += 1
        return entry

    def _await_replies(self, entries):
        def is_shown(reply):
            channel = self._discord.channels[int(reply["conversation"].removeprefix("discord:"))]
            return any(m["content"] == reply["text"] for m in channel[-10 * self._per_round :])

        def has_come(entry):
            answer = self._engine.request("GET", f"/api/messages/{entry.id}/reply")
            entry.reply = answer.json() if answer.is_success else None
            if answer.status_code == HTTPStatus.GONE:
                self._ledger.done["Replies erased as they were written"] += 1
                return True
            reply = entry.reply and entry.reply["data"]
            return (reply and (not _is_posted(reply) or is_shown(reply))) or time.sleep(0.1)

        for entry in entries:
            eventually(lambda entry=entry: has_come(entry), PATIENCE)

    def _consent(self, person):
        asked = self._discord.command(
            person.discord_id, GENERAL, "consent", remember=person.consents
        )
        self._discord.wait_for(lambda: self._discord.answers[asked], PATIENCE)

    def _kill(self):
        """While she is down, the log gets an event that cannot be read."""
        time.sleep(self._chance.uniform(0.05, 0.8))
        self._engine.kill()
        home, bad = Home(self._home.path), f"unreadable-{len(self._ledger.unreadable)}"
        with closing(EmbeddedLog(home.log, load_key(home))) as log, log.database.write() as db:
            db.execute("INSERT INTO events (id, topic, body) VALUES (?, 'messages', '{')", (bad,))
        self._ledger.unreadable.append(bad)
        self._ledger.done["Kills, each with an unreadable event"] += 1
        self._engine.start()
        self._discord.wait_for(lambda: self._discord.connected, PATIENCE)

    def _disturb(self):
        for body in (b"{", b"\xff", json.dumps({"id": 1, "user": "A", "text": "a" * 40_000})):
            answer = self._engine.request("POST", "/api/messages", content=body)
            self._ledger.breaches["Bad requests not refused"] += not answer.is_client_error
        self._discord.inject(r"POST /channels/\d+/messages", 500, after_effect=True)
        self._ledger.done["Bad requests"] += 3
        self._ledger.done["Posts whose answer Discord lost"] += 1

    def _browse(self):
        for path in ("/healthz", "/metrics", "/api/recall?q=where+do+I+work"):
            self._engine.request("GET", path).raise_for_status()

    def _forget_word(self):
        """The other secret of each week stays, for the audit to find."""
        entry = self._secrets[-1]
        (secret,) = secrets_in(entry.text)
        self._home.run("forget", secret, "--yes")
        self._ledger.erase(lambda each: each is entry)
        self._ledger.done["Erasures of a word"] += 1

    def _leaver(self):
        return next(person for person in PEOPLE if person.name == self._secrets[-2].user)

    def _forget_person(self, person):
        self._home.run("forget", "--user", person.name, "--yes")
        self._ledger.erase(lambda entry: entry.user == person.name)
        self._ledger.done["Erasures of a person"] += 1

    def _import(self):
        guests, now, rows = [each for each in PEOPLE if not each.discord_id], time.time(), []
        for number in range(_IMPORTED):
            user, text = self._chance.choice(guests).name, self._lines.usual()
            at = datetime.fromtimestamp(now - number, UTC).isoformat()
            rows.append({"time": at, "user": user, "text": text, "conversation": "old-forum"})
            self._ledger.entries.append(Entry(user, text, is_imported=True))
        self._archive.write_text("".join(f"{json.dumps(row)}\n" for row in rows) + "{broken\n")
        self._home.run("import", self._archive, status=1)
        self._ledger.done["Imported messages"] += _IMPORTED

    def _import_again(self):
        """It holds lines of someone who has been erased since."""
        self._home.run("import", self._archive, status=1)

    def _rest(self):
        """A call and the camera together, and then a quiet spell."""
        caller = self._chance.choice([person for person in PEOPLE if not person.discord_id]).name
        with ThreadPoolExecutor() as pool:
            filming = pool.submit(callers.film, self._engine.address, self._pictures)
            heard = callers.call(self._engine.address, caller, self._question)
            filming.result()
        entries = [Entry(caller, "", id=each["id"]) for each in heard]
        self._await_replies(entries)
        self._ledger.entries += entries
        self._ledger.breaches["Spoken turns heard twice"] += len(heard) - 1
        self._ledger.done.update({"Spoken turns": 1, "Frames": len(self._pictures)})
        time.sleep(_QUIET_SECONDS)


def _is_posted(reply):
    return reply["source"] == "discord" and reply["outcome"] == "answered"
