from datetime import timedelta

import pytest
from discord.utils import snowflake_time

from hexflow.connectors.discord.intake import NOT_TAKEN
from hexflow.errors import StorageError
from hexflow.schemas.talk import Message
from tests.fakes.discord_server import (
    ALICE,
    BOB,
    GAMES,
    GENERAL,
    GUILD,
    HER_ROLE,
    HEX,
    MODERATORS,
    OTHER_BOT,
    OWNER,
    PRIVATE_THREAD,
    STAFF,
    STAFF_THREAD,
    THREAD,
    direct,
)


def test_a_direct_message_becomes_a_private_event_in_the_owners_zone(rig):
    event = rig.hear(OWNER, direct(OWNER), "My cat is called Miso.")

    assert event.data == Message(
        source="discord",
        source_id=rig.discord.channels[direct(OWNER)][0]["id"],
        account=f"discord:{OWNER}",
        user="Olive",
        text="My cat is called Miso.",
        conversation=f"discord:{direct(OWNER)}",
        audience=f"private:discord:{OWNER}",
    )
    assert event.time == snowflake_time(int(event.data.source_id))
    assert event.time.utcoffset() == timedelta(hours=9)


def test_only_what_everyone_can_read_belongs_to_the_servers_room(rig):
    rooms = {
        GENERAL: f"room:discord:guild:{GUILD}",
        THREAD: f"room:discord:guild:{GUILD}",
        STAFF: f"room:discord:{STAFF}",
        STAFF_THREAD: f"room:discord:{STAFF_THREAD}",
        PRIVATE_THREAD: f"room:discord:{PRIVATE_THREAD}",
    }

    assert {at: rig.hear(OWNER, at, f"<@{HEX}> hi").data.audience for at in rooms} == rooms


@pytest.mark.parametrize(
    "limit",
    [
        {"nsfw": True},
        {"permission_overwrites": [{"id": str(BOB), "type": 1, "allow": "0", "deny": "1024"}]},
    ],
)
def test_a_channel_that_is_closed_to_some_is_a_room_of_its_own(rig, limit):
    channel = {"id": str(GENERAL), "guild_id": str(GUILD), "type": 0, "name": "g", "position": 0}
    rig.discord.emit("CHANNEL_UPDATE", channel | limit)

    for place in (GENERAL, THREAD):
        assert rig.hear(OWNER, place, f"<@{HEX}> hi").data.audience == f"room:discord:{place}"


def test_her_mention_goes_and_other_markup_becomes_readable(rig):
    readings = {
        f"<@{HEX}>, hello": "hello",
        f"thanks <@!{HEX}>!": "thanks!",
        f"<@&{HER_ROLE}> hello": "hello",
        f"<@{HEX}>": "@Hex",
        f"<@{HEX}> ask <@{BOB}> or <@&{MODERATORS}> in <#{GAMES}> <a:wave:123>": (
            "ask @Bob or @moderators in #games :wave:"
        ),
        f"<@{HEX}> <@1> <@&2> <#3>": "@someone @role #channel",
        f"<@{HEX}> 猫\n    🙂 \ud83d": "猫\n    🙂 \ufffd",
    }

    assert {said: rig.hear(OWNER, GENERAL, said).data.text for said in readings} == readings


def test_a_file_without_words_is_named(rig):
    file = {"id": "1", "filename": "cat.png", "size": 1, "url": "", "proxy_url": ""}

    assert rig.hear(OWNER, direct(OWNER), "", attachments=[file]).data.text == "[sent cat.png]"


def test_a_reply_to_her_needs_no_mention(rig):
    rig.answer(rig.hear(OWNER, GENERAL, f"<@{HEX}> hi"), "What.")

    assert rig.hear(BOB, GENERAL, "Rude.", reply_to=rig.discord.hers(GENERAL)[0]).data.addressed


def test_bots_webhooks_system_messages_and_other_talk_never_reach_the_log(rig):
    discord = rig.discord
    discord.say(ALICE, GENERAL, "@everyone lunch?")
    discord.say(BOB, GENERAL, f"<@{ALICE}> yes", reply_to=discord.channels[GENERAL][0])
    discord.say(OTHER_BOT, GENERAL, f"<@{HEX}> echo")
    discord.say(ALICE, GENERAL, f"<@{HEX}> build passed", webhook_id="5")
    discord.say(ALICE, GENERAL, f"<@{HEX}> pinned", type=6)
    rig.hear(OWNER, GENERAL, f"<@{HEX}> last")

    assert [event.data.text for event in rig.heard()] == ["last"]


def test_an_opted_in_channel_is_overheard_in_silence(idle):
    idle.start(channels=[GAMES])
    idle.hear(OWNER, GAMES, "Good game.")
    idle.hear(ALICE, GAMES, "It was not.")
    idle.answer(idle.hear(OWNER, GENERAL, f"<@{HEX}> hi"), "What.")

    assert [(e.data.addressed, e.data.keep) for e in idle.heard()[:2]] == [
        (False, True),
        (False, False),
    ]
    assert not idle.discord.sent(f"POST /channels/{GAMES}/.*")


def test_a_burst_keeps_its_order_though_only_some_authors_are_looked_up(rig):
    for number in range(20):
        rig.discord.say(OWNER if number % 2 else ALICE, GENERAL, f"<@{HEX}> {number}")
    rig.wait_for(lambda: len(rig.heard()) == 20)

    assert [int(event.data.text) for event in rig.heard()] == list(range(20))


def test_a_full_disk_is_told_to_the_channel_and_the_next_message_is_taken(rig, monkeypatch):
    def full(*_):
        raise StorageError("The disk that holds /secret/home is full.")

    with monkeypatch.context() as patch:
        patch.setattr(rig.log, "append", full)
        rig.discord.say(OWNER, GENERAL, f"<@{HEX}> one")
        rig.wait_for(lambda: rig.discord.shown(GENERAL))
    rig.answer(rig.hear(OWNER, GENERAL, f"<@{HEX}> two"), "Fine.")

    assert rig.discord.shown(GENERAL) == [NOT_TAKEN, "Fine."]
    assert GENERAL not in rig.discord.typing
    assert "is full" in rig.lines[-1]
