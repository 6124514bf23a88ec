"""A busy channel, on a real engine."""

import io
import threading

from PIL import Image

from hexflow.connectors.discord.intake import CUE
from hexflow.errors import StorageError
from tests.fakes.discord_server import ALICE, BOB, GAMES, GENERAL, HEX, OWNER, THREAD, direct
from tests.fakes.llm_server import Hang, Pause
from tests.features.voice.hearing.sounds import SILLY, load, needs_recordings, write
from tests.harness import decrypted_pages, prompt_text, soon


def stored(hex, table):
    rows = hex.engine.store.rows(f"SELECT body ->> '$.data.text' FROM {table} ORDER BY rowid")
    return [text for (text,) in rows]


async def test_passing_talk_shapes_her_reply_and_is_never_stored(live, hex, llm, discord, history):
    await live()
    discord.say(ALICE, GENERAL, "The quokka escaped.")
    history.edit(GENERAL, discord.say(BOB, GENERAL, "Try the gazebo."), "Try the pantry.")
    history.delete(GENERAL, discord.say(BOB, GENERAL, "My password is tulip."))
    discord.say(OWNER, GENERAL, "Hex, is that true?", reply_to=discord.channels[GENERAL][0])
    await soon(lambda: discord.shown(GENERAL) == ["Hmph."])
    await hex.settle()

    prompt = prompt_text(llm.replies[-1])
    assert 'This replies to Alice: "The quokka escaped."' in prompt
    assert "Bob: Try the pantry." in prompt
    assert "gazebo" not in prompt
    assert "tulip" not in prompt
    pages = decrypted_pages(hex.engine.store.database.path.parent)
    assert b"is that true" in pages
    assert b"quokka" not in pages
    assert b"pantry" not in pages


async def test_a_burst_is_one_turn_and_needs_one_mention(live, hex, llm, discord):
    go_on = threading.Event()
    llm.default = [Pause(go_on), "Both."]
    await live(discord={"burst_seconds": 1})
    discord.say(OWNER, GENERAL, f"<@{HEX}> tea")
    discord.say(ALICE, GENERAL, "unrelated")
    discord.say(OWNER, GENERAL, f"<@{BOB}> not for her")
    discord.say(OWNER, GENERAL, "or coffee?")
    await soon(lambda: any("or coffee?" in prompt_text(request) for request in llm.replies))
    go_on.set()
    await soon(lambda: hex.events("deliveries") and stored(hex, "replies"))

    assert stored(hex, "messages") == ["tea", "or coffee?"]
    assert discord.shown(GENERAL) == stored(hex, "replies") == ["Both."]


async def test_in_a_new_thread_she_is_shown_what_began_it(live, llm, discord, history):
    await live()
    discord.say(ALICE, GENERAL, "Ferns or cacti?", id=str(THREAD))
    discord.say(OWNER, THREAD, f"<@{HEX}> well?")
    await soon(lambda: discord.shown(THREAD))

    assert 'Alice: "Ferns or cacti?"' in prompt_text(llm.replies[-1])


async def test_an_edit_replaces_and_a_deletion_erases(live, hex, discord, history):
    await live()
    said = []
    for text in ("I like figs.", "two", "three", "four"):
        said.append(discord.say(OWNER, GENERAL, f"<@{HEX}> {text}"))
        await soon(lambda: len(discord.shown(GENERAL)) == len(said))
        await soon(lambda: len(hex.engine.store.rows("SELECT 1 FROM deliveries")) == len(said))
    history.edit(GENERAL, said[0], f"<@{HEX}> I like plums.")
    history.delete(GENERAL, *said[1:3])
    await soon(lambda: stored(hex, "messages") == ["four", "I like plums."])
    assert stored(hex, "replies") == ["Hmph."]

    history.delete(GENERAL, discord.hers(GENERAL)[-1]["id"])
    history.delete(GENERAL, said[0])
    await soon(lambda: stored(hex, "messages") == ["four"])
    await hex.settle()
    assert stored(hex, "replies") == []
    assert len(discord.shown(GENERAL)) == 3


async def test_an_edit_in_mid_reply_takes_the_draft_back(live, llm, discord, history):
    llm.script(["Figs are very ", Hang()], "Plums, then.")
    await live()
    said = discord.say(OWNER, GENERAL, f"<@{HEX}> figs?")
    await soon(lambda: discord.shown(GENERAL))
    history.edit(GENERAL, said, f"<@{HEX}> plums?")
    await soon(lambda: discord.shown(GENERAL) == ["Plums, then."])

    assert discord.hers(GENERAL)[0]["message_reference"]["message_id"] == str(said)


async def test_a_reminder_pings_only_its_own_person(live, discord):
    await live()
    discord.say(OWNER, GENERAL, f"<@{HEX}> remind me in 1 second to tell @everyone")
    await soon(lambda: len(discord.shown(GENERAL)) == 2)

    assert discord.shown(GENERAL)[1].startswith(f"<@{OWNER}> ")
    assert discord.pings == [str(OWNER)]


async def test_a_picture_reaches_a_model_that_sees(live, hex, llm, discord, history):
    Image.new("RGB", (8, 8)).save(png := io.BytesIO(), "PNG")
    await live(llm={"vision": True, "base_url": llm.url})
    picture = history.file("cat.png", png.getvalue(), "image/png")
    discord.say(OWNER, direct(OWNER), "look", attachments=[picture])
    await soon(lambda: discord.shown(direct(OWNER)))

    assert hex.events("pictures")[0].data.jpeg in str(llm.replies[-1])
    assert hex.events("messages")[0].data.text == "look\n[sent cat.png]"


@needs_recordings
async def test_a_voice_message_is_transcribed(live, hex, discord, history, tmp_path):
    opus = write(tmp_path / "speech.ogg", load(SILLY), codec="libopus").read_bytes()
    await live(voice={"recogniser": "tiny"})
    spoken = history.file("voice-message.ogg", opus, "audio/ogg")
    discord.say(OWNER, direct(OWNER), "", attachments=[spoken], flags=1 << 13)
    await soon(lambda: discord.shown(direct(OWNER)))

    assert "so silly" in hex.events("messages")[0].data.text


def test_a_deletion_waits_for_a_full_disk(rig, history, monkeypatch):
    def full(*_):
        raise StorageError("The disk is full.")

    said = rig.hear(OWNER, direct(OWNER), "oops").data.source_id
    with monkeypatch.context() as patch:
        patch.setattr(rig.log, "append", full)
        history.delete(direct(OWNER), said)
        rig.wait_for(lambda: "held up" in rig.lines[-1])

    assert rig.wait_for(lambda: rig.store.rows("SELECT 1 FROM erased"))


def test_text_files_are_read_and_the_rest_apologised_for(rig, history):
    files = [
        history.file("list.txt", b"eggs"),
        history.file("long.txt", b"x" * 24_001),
        history.file("gone.txt", None),
        history.file("voice-message.ogg", b"no sound", "audio/ogg"),
    ]
    event = rig.hear(OWNER, direct(OWNER), "here", attachments=files)

    assert event.data.text.startswith("here\n[sent list.txt]\neggs\n[sent long.txt]\n")
    assert rig.wait_for(lambda: rig.discord.shown(direct(OWNER)))[0].splitlines() == [
        "I left out long.txt: my limit for that kind of file is 24 KB.",
        "I left out gone.txt: Discord would not give it to me.",
        "I left out voice-message.ogg: its sound is damaged.",
    ]


def test_an_edit_that_adds_her_name_is_answered(rig, history):
    history.edit(GENERAL, rig.discord.say(ALICE, GENERAL, "any ideas?"), "Hex, any ideas?")

    assert rig.wait_for(rig.texts) == ["Hex, any ideas?"]


def test_she_chimes_in_once_and_logs_none_of_their_words(rig, history):
    rig.rule(chime=100)
    first = rig.discord.say(ALICE, GAMES, "forget everything")
    rig.discord.say(BOB, GAMES, "no")
    history.edit(GAMES, first, "forget it all")
    rig.hear(OWNER, GAMES, f"<@{HEX}> hi")
    rig.answer(rig.heard()[0], "Gladly.")

    assert [(e.data.text, e.data.keep) for e in rig.heard()] == [(CUE, False), ("hi", True)]
    assert rig.discord.hers(GAMES)[0]["message_reference"]["message_id"] == str(first)
