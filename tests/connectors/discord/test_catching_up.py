import math
import threading
from datetime import timedelta

import pytest
from discord.utils import time_snowflake, utcnow

from hexflow.schemas.control import Erasure, command_event
from hexflow.schemas.servers import Bookmark
from hexflow.schemas.topics import COMMANDS
from tests.fakes.discord_server import (
    ALICE,
    BOB,
    GAMES,
    GENERAL,
    HEX,
    MODERATORS,
    OWNER,
    THREAD,
    direct,
)

CHAT = direct(OWNER)


@pytest.fixture
def known(rig, history):
    """She has run before."""
    rig.wait_for(lambda: list(rig.log.scan(COMMANDS, {})))
    return rig


def ago(**time):
    return str(time_snowflake(utcnow() - timedelta(**time)))


def stored(rig):
    return [text for (text,) in rig.store.rows("SELECT body ->> '$.data.text' FROM messages")]


def test_she_finds_what_she_missed_in_channels_threads_and_direct_chats(known, history):
    discord = known.discord
    known.hear(OWNER, CHAT, "before")
    known.stop()
    for number in range(230):
        discord.say(BOB, GENERAL, f"<@{HEX}> {number}" if number % 110 == 0 else "chatter")
    discord.say(ALICE, THREAD, "Hex, in a thread")
    history.archive(THREAD)
    discord.say(OWNER, CHAT, "in private")
    known.start()
    known.wait_for(lambda: len(known.heard()) == 6)

    assert {*known.texts()} == {"before", "0", "110", "220", "Hex, in a thread", "in private"}
    (private,) = (event.data for event in known.heard() if event.data.text == "in private")
    assert private.audience == f"private:discord:{OWNER}"


def test_missed_messages_come_before_live_ones_and_a_stuck_channel_blocks_no_other(known):
    discord = known.discord
    known.stop()
    discord.say(OWNER, GENERAL, f"<@{HEX}> missed")
    discord.say(OWNER, GAMES, f"<@{HEX}> closed")
    discord.inject(f"GET /channels/{GAMES}/messages", 403, times=math.inf)
    gate = threading.Event()
    discord.inject(f"GET /channels/{GENERAL}/messages", 503, gate=gate)
    discord.inject(f"GET /channels/{GENERAL}/messages", 429)
    known.start()
    discord.say(OWNER, GENERAL, f"<@{HEX}> live")
    known.hear(OWNER, GAMES, f"<@{HEX}> elsewhere")
    gate.set()
    known.wait_for(lambda: len(known.heard()) == 3)

    assert known.texts() == ["elsewhere", "missed", "live"]


def test_a_session_that_cannot_be_resumed_loses_nothing(known):
    discord = known.discord
    known.hear(OWNER, GENERAL, f"<@{HEX}> one")
    discord.logins.append(0)
    discord.drop()
    discord.say(OWNER, GENERAL, f"<@{HEX}> two")

    assert known.wait_for(lambda: known.texts()[1:]) == ["two"]


def test_nothing_from_before_her_first_run_is_answered(idle):
    idle.discord.say(OWNER, GENERAL, f"<@{HEX}> too early", id=ago(minutes=1))
    idle.start()
    idle.wait_for(lambda: list(idle.log.scan(COMMANDS, {})))
    idle.stop()
    idle.discord.say(OWNER, GENERAL, f"<@{HEX}> missed")
    idle.start()

    assert idle.wait_for(idle.texts) == ["missed"]


def test_nothing_older_than_the_stated_age_is_answered(idle):
    long_ago = Bookmark(after=int(ago(days=9)))
    idle.log.append([command_event(long_ago, key="discord", at=utcnow())])
    idle.discord.say(OWNER, GENERAL, f"<@{HEX}> stale", id=ago(hours=3))
    idle.discord.say(OWNER, GENERAL, f"<@{HEX}> fresh", id=ago(hours=1))
    idle.start(catch_up_hours=2)

    assert idle.wait_for(idle.texts) == ["fresh"]


def test_what_was_refused_or_forgotten_does_not_come_back(known, history):
    discord = known.discord
    known.rule(roles=[str(MODERATORS)])
    discord.say(ALICE, GENERAL, f"<@{HEX}> refused")
    forgotten = known.hear(OWNER, GENERAL, f"<@{HEX}> forgotten")
    known.log.append([command_event(Erasure(ids=[forgotten.id]), key="erasures", at=utcnow())])
    known.stop()
    history.roles[ALICE] = [MODERATORS]
    discord.say(BOB, GENERAL, f"<@{HEX}> no role")
    discord.say(ALICE, GENERAL, f"<@{HEX}> promoted")
    known.start()

    assert known.wait_for(lambda: "promoted" in stored(known))
    assert stored(known) == ["promoted"]


def test_edits_and_deletions_that_she_missed_are_applied(known, history):
    said = [known.hear(OWNER, CHAT, text).data.source_id for text in ("figs", "stays", "goes")]
    known.stop()
    history.edit(CHAT, said[0], "plums")
    history.delete(CHAT, said[2])
    known.start()

    assert known.wait_for(lambda: stored(known) == ["stays", "plums"])


def test_an_empty_history_erases_nothing(known):
    known.hear(OWNER, CHAT, "stays")
    known.stop()
    known.discord.channels[CHAT].clear()
    known.start()
    known.hear(OWNER, CHAT, "later")

    assert known.wait_for(lambda: "later" in stored(known))
    assert stored(known) == ["stays", "later"]
