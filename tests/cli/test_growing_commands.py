import json

from tests.growing import DICE, LEARN, fenced, hash_in, writes


def test_the_shell_approves_and_all_is_audited(home, llm):
    home.env["HEXFLOW_SKILLS__LEVEL"] = "4"
    writes(llm, fenced(DICE))
    shown = "\n".join(home.chat(LEARN, "yes"))
    llm.answer_background = json.dumps({"field": "likes", "action": "add", "text": "jazz"})
    home.run("skills", "approve", "roll_dice", "--yes", "--hash", hash_in(shown))
    said = home.chat("!roll_dice", "Add jazz to your likes", "yes")
    home.run("skills", "approve", "persona.yaml", "--yes", "--hash", hash_in("\n".join(said)))
    assert "jazz" in (home.path / "persona.yaml").read_text()
    home.run("skills", "rollback", "persona.yaml")

    assert said[0] in set("123456")
    assert "jazz" not in (home.path / "persona.yaml").read_text()
    trail = [step["action"] for step in home.json("skills", "log")]
    assert trail == [*["proposed", "approved"] * 2, "rolled back"]
