import logging
import math
import threading
from types import SimpleNamespace

from hexflow.backoff import RestartBackoff
from hexflow.connectors.discord.account import BAD_TOKEN
from hexflow.connectors.discord.bot import NO_INTENT
from hexflow.connectors.discord.failures import FIRST_DELAY, LONGEST_DELAY
from hexflow.runtime.commands import all_commands
from hexflow.runtime.plugins import DOOR_COMMANDS
from tests.fakes.discord_server import GENERAL, HEX, OWNER, direct

CONNECTED = "Discord: connected as Hex."


def test_a_bad_token_ends_the_bot_with_one_line(idle):
    idle.start(token="wrong-secret", wait=False)
    idle.wait_for(lambda: not idle.running)

    assert idle.lines == [idle.bot.condition] == [BAD_TOKEN]


def test_a_token_that_is_reset_later_ends_the_bot(rig):
    rig.wait_for(lambda: rig.discord.commands)
    rig.discord.token = "another"
    rig.discord.drop()
    rig.wait_for(lambda: not rig.running)

    assert rig.lines == [CONNECTED, BAD_TOKEN]


def test_she_waits_for_an_unreachable_discord_and_says_so_once(idle):
    discord = idle.discord
    discord.stop()
    idle.start(api_url=f"http://127.0.0.1:{discord.port}", wait=False)
    idle.wait_for(lambda: "cannot be reached" in idle.bot.condition)
    discord.inject("GET /users/@me", 503, times=3)
    discord.start()
    idle.wait_for(lambda: idle.bot.condition == "ok")

    unreachable = f"Discord cannot be reached at 127.0.0.1:{discord.port}. She keeps trying."
    assert idle.lines == [unreachable, CONNECTED]


def test_a_gateway_that_never_opens_is_reported_and_retried(idle):
    idle.start(gateway_url=f"ws://127.0.0.1:{idle.discord.port}/api/v10/closed", wait=False)
    idle.wait_for(lambda: len(idle.discord.sent("GET /closed")) >= 3)
    idle.stop()
    idle.discord.requests.clear()

    assert idle.lines == [idle.bot.condition]
    assert "cannot be reached" in idle.bot.condition


def test_a_dropped_connection_is_resumed_quietly_with_what_was_missed(rig):
    rig.discord.drop()

    assert rig.hear(OWNER, direct(OWNER), "Still there?")
    assert (len(rig.discord.logins), rig.discord.resumes, rig.lines) == (1, 1, [CONNECTED])


def test_a_session_that_discord_forgot_is_replaced(rig):
    rig.discord.logins.append(0)
    rig.discord.drop()
    rig.wait_for(lambda: len(rig.discord.logins) == 3 and rig.discord.connected)

    assert rig.hear(OWNER, GENERAL, f"<@{HEX}> hello").data.text == "hello"


def test_a_reply_written_during_an_outage_arrives_after_it(rig):
    message = rig.hear(OWNER, direct(OWNER), "hello")
    rig.wait_for(lambda: rig.discord.commands)
    rig.discord.stop()
    reply = rig.reply(message, "Late.")
    rig.wait_for(lambda: "cannot be reached" in rig.bot.condition)
    rig.discord.start()
    rig.delivery(reply)

    assert rig.discord.shown(direct(OWNER)) == ["Late."]
    assert rig.wait_for(lambda: rig.bot.condition == "ok")


def test_an_event_that_the_library_cannot_read_harms_only_itself(rig):
    rig.discord.say(OWNER, direct(OWNER), "a secret", attachments=[{}])

    assert rig.hear(OWNER, direct(OWNER), "hello")
    assert rig.lines[1].startswith("Discord: an event was skipped: KeyError")


def test_a_day_of_retries_stays_under_discords_thousand_logins():
    wait = RestartBackoff(FIRST_DELAY, LONGEST_DELAY, stable_after=600)

    assert sum(wait(SimpleNamespace(seconds_since_start=0)) for _ in range(1000)) > 24 * 3600


def test_without_the_intent_she_says_so_once_and_answers_mentions(idle):
    idle.discord.message_content = False
    idle.start()
    idle.answer(idle.hear(OWNER, GENERAL, f"<@{HEX}> hello"), "Hmph.")

    assert idle.lines == [NO_INTENT, CONNECTED]
    assert idle.discord.shown(GENERAL) == ["Hmph."]


def test_she_runs_on_if_her_commands_cannot_be_published(idle):
    idle.discord.inject("PUT .*/commands", 403, times=math.inf)
    idle.start()
    idle.wait_for(lambda: any("slash commands were not updated" in line for line in idle.lines))

    assert idle.answer(idle.hear(OWNER, direct(OWNER), "hello"), "Hmph.").failure == ""


def test_stopping_closes_the_gateway_and_leaves_a_hung_send_in_the_outbox(rig):
    hung = rig.discord.inject(r"POST /channels/\d+/messages", gate=threading.Event())
    reply = rig.reply(rig.hear(OWNER, direct(OWNER), "hello"), "Hmph.")
    rig.wait_for(lambda: hung.hits)
    rig.stop()

    assert rig.wait_for(lambda: not rig.discord.connected)
    assert rig.wait_for(lambda: rig.store.outbox("discord")) == [reply]


def test_no_diagnostic_log_gets_what_people_said(idle, caplog):
    caplog.set_level(logging.DEBUG, "discord")
    idle.start()
    idle.answer(idle.hear(OWNER, direct(OWNER), "my secret"), "Her secret.")

    assert not [line for line in caplog.messages if "secret" in line]


def test_no_plugin_may_take_the_name_of_a_command_that_only_discord_has(rig):
    published = {each["name"] for each in rig.wait_for(lambda: rig.discord.commands)}

    assert published - {each.name for each in all_commands()} <= DOOR_COMMANDS
