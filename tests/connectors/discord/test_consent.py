from datetime import UTC, datetime

from hexflow.connectors.bots.consent import OWNER as ALWAYS_REMEMBERED
from hexflow.connectors.discord import consent
from hexflow.connectors.discord.interactions import FAILED
from hexflow.errors import StorageError
from hexflow.memory.household import Household
from hexflow.schemas.control import command_event
from hexflow.schemas.household import HOUSEHOLD, Profile
from tests.fakes.discord_server import ALICE, BOB, GAMES, GENERAL, HEX, OWNER, direct

EPHEMERAL = 1 << 6


def talk(rig, user, channel=GENERAL, *, new=False):
    """Have one exchange, and say whether the message may be kept."""
    message = rig.hear(user, channel, f"<@{HEX}> hello")
    rig.answer(message, "Hmph.", newcomers=[message.data.account] * new)
    return message.data.keep


def questions(rig, channel=GENERAL):
    return [message for message in rig.discord.hers(channel) if message["components"]]


def private_answer(rig, interaction):
    (answer,) = rig.wait_for(lambda: rig.discord.answers[interaction])
    (deferral,) = rig.discord.sent(f"POST /interactions/{interaction}/.*")
    assert deferral.body["data"]["flags"] & answer["flags"] & EPHEMERAL
    return answer["content"]


def test_a_newcomer_is_answered_first_and_asked_once(rig):
    kept = [
        talk(rig, ALICE, new=True),
        talk(rig, ALICE),
        talk(rig, ALICE, GAMES),
        talk(rig, OWNER, GAMES),
    ]
    rig.stop()
    rig.discord.nonces.clear()
    rig.start()
    talk(rig, ALICE, GAMES)
    talk(rig, OWNER)

    assert kept == [False, False, False, True]
    assert rig.discord.shown(GENERAL)[:2] == ["Hmph.", consent.QUESTION.format(user_id=ALICE)]
    assert (len(questions(rig)), len(questions(rig, GAMES))) == (1, 0)
    assert rig.discord.pings == []


def test_a_newcomer_who_has_answered_is_only_told_what_she_is(rig):
    private_answer(rig, rig.discord.command(ALICE, GENERAL, "consent", remember=True))

    talk(rig, ALICE, new=True)

    assert rig.discord.shown(GENERAL) == ["Hmph.", consent.TOLD.format(user_id=ALICE)]
    assert questions(rig) == []


def test_a_child_is_noticed_in_a_channel_though_their_words_are_not_kept(rig):
    child = Profile(account=f"discord:{ALICE}", role="child")
    rig.log.append([command_event(child, key=HOUSEHOLD, at=datetime.now(UTC))])
    rig.wait_for(rig.store.has_household)

    rig.discord.say(ALICE, GENERAL, "hello all")

    assert f"discord:{GENERAL}" in rig.wait_for(lambda: Household(rig.store).rooms)
    assert rig.heard() == []


def test_the_buttons_outlive_a_restart_and_act_for_whoever_presses(rig):
    talk(rig, ALICE, new=True)
    (question,) = rig.wait_for(lambda: questions(rig))
    rig.stop()
    rig.start()

    assert private_answer(rig, rig.discord.press(BOB, question, "Remember me")) == consent.AGREED
    assert (talk(rig, BOB), talk(rig, ALICE)) == (True, False)

    refusal = rig.discord.press(BOB, question, "Don't remember me")
    assert private_answer(rig, refusal) == consent.NOT_AGREED
    assert not talk(rig, BOB)


def test_the_command_gives_shows_and_takes_back_consent(rig):
    def run(**options):
        return private_answer(rig, rig.discord.command(ALICE, direct(ALICE), "consent", **options))

    assert "consent" in [c["name"] for c in rig.wait_for(lambda: rig.discord.commands)]
    assert run() == consent.NOT_AGREED
    assert (run(remember=True), run(), talk(rig, ALICE)) == (consent.AGREED, consent.AGREED, True)
    assert (run(remember=False), talk(rig, ALICE)) == (consent.NOT_AGREED, False)
    talk(rig, OWNER)
    assert questions(rig) == []


def test_the_owner_is_told_that_they_are_always_remembered(rig):
    interaction = rig.discord.command(OWNER, GENERAL, "consent", remember=False)

    assert private_answer(rig, interaction) == ALWAYS_REMEMBERED
    assert talk(rig, OWNER)


def test_a_no_holds_even_if_discord_gave_up_waiting(rig):
    rig.discord.inject("POST /interactions/.*", 404, code=10062)
    rig.discord.command(ALICE, GENERAL, "consent", remember=False)

    assert rig.wait_for(lambda: rig.store.consent(f"discord:{ALICE}") is False)


def test_an_answer_that_was_not_stored_is_not_confirmed(rig, monkeypatch):
    def full(*_):
        raise StorageError("The disk is full.")

    monkeypatch.setattr(rig.log, "append", full)

    assert private_answer(rig, rig.discord.command(BOB, GAMES, "consent", remember=False)) == FAILED
