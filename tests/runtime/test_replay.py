import json
import signal

import pytest

from tests.harness import Household, eventually, prompt_text


@pytest.fixture
def tape(tmp_path):
    return tmp_path / "day.jsonl"


def test_a_replay_gives_the_same_state_and_calls_no_model(home, llm, tape, tmp_path):
    home.forks = False
    found = {
        "evidence": "I whittle wooden spoons",
        "fact": "I whittle wooden spoons",
        "type": "hobby",
    }
    llm.answer_background = json.dumps({"facts": [found]})
    home.env |= {"HEXFLOW_OWNER__NAME": "Sam", "HEXFLOW_FACTS__LLM_SHARE": "1"}
    with home.serving():
        home.chat("I whittle wooden spoons for the neighbours.", "I work at the bakery.")
        home.chat("I live in Oslo.", "My cat is called Miso.", user="Ann")
        eventually(lambda: "whittles" in str(home.json("facts")))
    home.run("forget", "Miso", "--yes")
    assert "private text" in home.run("export", tape).stderr
    state, calls = home.json("state"), len(llm.visits)

    assert home.json("replay", tape) == state
    home.run("replay", tape, "--into", tmp_path / "copy")

    copy = Household(tmp_path / "copy", llm.url)
    assert (copy.json("state"), len(llm.visits)) == (state, calls)
    assert {event["data"]["origin"] for event in copy.events("replies")} == {"replay"}
    assert len(copy.events("sentiment")) == 3
    assert "Miso" not in tape.read_text()
    assert "a home already" in home.run("replay", tape, "--into", home.path, status=2).stderr


def test_an_export_can_be_one_conversation_and_encrypted(home, tape):
    home.chat("I live in Oslo.", user="Ann")
    home.chat("I like plums.", user="Bo")

    home.run("export", tape, "--conversation", "private:name:Bo", "--encrypt", input="open up\n")

    assert b"plums" not in tape.read_bytes()
    assert "passphrase" in home.run("replay", tape, input="wrong\n", status=2).stderr
    (state,) = home.json("replay", tape, input="open up\n")
    assert (state["messages"], [fact["text"] for fact in state["facts"]]) == (1, ["likes plums"])
    home.run("export", tape, status=2)
    tape.unlink()
    home.run("export", tape, "--until", "2020-01-01")
    assert home.json("replay", tape)[0]["messages"] == 0


def test_a_truncated_recording_gives_its_line_and_replays_nothing(home, tape, tmp_path):
    home.chat("I live in Oslo.")
    home.run("export", tape)
    lines = tape.read_text().splitlines(keepends=True)

    for kept in ("".join(lines[:3]), "".join(lines[:3]) + lines[3][:40]):
        tape.write_text(kept)
        failed = home.run("replay", tape, "--into", tmp_path / "copy", status=1)
        assert "line 4: the recording is cut off" in failed.stderr

    assert not (tmp_path / "copy").exists()


def test_export_replaces_no_other_kind_of_file(home):
    home.chat("Hello")

    home.run("export", home.path / "log.db", status=2)

    assert len(home.events("messages")) == 1


def test_record_keeps_the_short_lived_topics_too(home, llm, tape):
    with home.serving(), home.started("record", tape) as recorder:
        while "Recording" not in recorder.stderr.readline():
            assert recorder.poll() is None
        home.chat("I live in Oslo.")
        recorder.send_signal(signal.SIGTERM)
        assert recorder.wait() == 0

    types = {json.loads(line).get("type") for line in tape.read_text().splitlines()}
    assert {"message", "reply.partial", "reply"} <= types
    assert home.json("replay", tape, "--speed", "50") == home.json("state")


def test_what_if_answers_afresh_beside_the_old_replies(home, llm, tmp_path):
    (tmp_path / "moth.yaml").write_text("name: Moth\ncharacter: You are Moth, who loves lamps.\n")
    llm.default = "[calm] <b>Lamp.</b>"
    page = tmp_path / "what-if.html"

    (shown,) = home.json("replay", "--sample", "--persona", tmp_path / "moth.yaml", "--html", page)

    assert len(shown["replies"]) == len(llm.replies) == 7
    assert shown["replies"][1] == {
        "said": "Ann: My cat is called Miso.",
        "old": "[curious] A soup cat. I approve.",
        "new": "[calm] <b>Lamp.</b>",
        "old_mood": "neutral",
        "new_mood": "neutral",
    }
    assert shown["mood"]["old"]["valence"] > shown["mood"]["new"]["valence"]
    assert shown["facts"]["old"] == shown["facts"]["new"] != []
    assert all("loves lamps" in prompt_text(sent) for sent in llm.replies)
    assert "&lt;b&gt;Lamp" in page.read_text()
    assert home.events("messages") == []
