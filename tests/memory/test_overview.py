import json

from tests.harness import prompt_text


def test_pins_topics_and_feelings_can_be_asked_for(home, tmp_path):
    said = [
        ("2026-03-02", "I'm so happy, I love this!"),
        ("2026-03-10", "I feel so sad and lonely."),
        ("2026-03-11", "the gnome hides a key"),
    ]
    rows = [{"id": day, "time": f"{day}T12:00:00Z", "user": "owner", "text": t} for day, t in said]
    (tmp_path / "old.jsonl").write_text("\n".join(map(json.dumps, rows)))
    home.run("import", tmp_path / "old.jsonl")

    home.run("pin", "2026-03-11")
    home.run("rebuild")

    important = home.json("memories", "--important")[0]
    assert (important["text"], important["pinned"]) == (said[2][1], True)
    assert [m["source_id"] for m in home.json("memories", "--topic", "gnome")] == ["2026-03-11"]
    first, second = home.json("feelings", "--since", "2026-03-01")
    assert (first["from"], second["from"]) == ("2026-03-02", "2026-03-09")
    assert first["sentiment"] > 0 > second["sentiment"]
    home.run("pin", "2026-03-11", "--undo")
    assert home.json("memories", "--pinned") == []


async def test_they_can_be_asked_for_in_chat_within_the_audience(hex, llm):
    await hex.hear("the gnome hides a key", user="Ann")
    await hex.ask("pin that", user="Ann")
    await hex.hear("I feel so sad and lonely.", user="Ann")

    for room in (None, "den"):
        await hex.ask("List all important memories", user="Ann", room=room)
        await hex.ask("How has my mood gone this month?", user="Ann", room=room)

    assert 'said: "the gnome hides a key"' in prompt_text(llm.replies[0])
    assert "their mood: low" in prompt_text(llm.replies[1])
    assert not any(word in prompt_text(llm.replies[3]) for word in ("gnome", "their mood"))


def test_linked_accounts_are_one_person_until_unlinked(home):
    home.chat("I work at the bakery.", user="Ann")
    home.chat("I work at the library now.", user="Annie")

    home.run("link", "Annie", "Ann")
    assert [(f["user"], f["text"]) for f in home.json("facts")] == [("Ann", "works at the library")]
    home.run("link", "Ann")
    assert len(home.json("facts")) == 2


def test_an_unlinking_takes_the_others_memories_out_of_the_window(home, llm):
    with home.serving():
        home.chat("My locker word is damson.", user="Ann")
        home.run("link", "Ann", "name:Cy")
        home.chat("What is my locker word?", user="Cy")
        home.run("link", "Ann")
        home.chat("Nice weather", user="Cy")

    assert ["damson" in prompt_text(sent) for sent in llm.replies[1:]] == [True, False]
