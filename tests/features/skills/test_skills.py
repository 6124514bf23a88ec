import asyncio
from pathlib import Path

import pytest

import hexflow.features.skills
from hexflow.errors import HexflowError
from hexflow.features.skills.checking import shape_of
from hexflow.features.skills.installer import SkillInstaller
from hexflow.features.skills.sandbox import Sandbox, SkillFailed
from hexflow.features.skills.service import Skills
from hexflow.home.repository import Repository
from hexflow.home.settings import Settings
from hexflow.schemas.control import Erasure
from tests.harness import decrypted_pages

EXAMPLES = Path(hexflow.features.skills.__file__).parent / "examples"


def skill(body, top=""):
    return f"{top}\ndef run(text):\n    {body}\n"


async def install(hex, name, source=None):
    source = source or (EXAMPLES / f"{name}.py").read_text()
    (proposal,) = await hex.call("skill_propose", name=name, source=source)
    assert proposal["problems"] == []
    await hex.call("skill_approve", name=name, hash=proposal["hash"])
    return proposal


async def run(hex, name, text=""):
    return (await hex.call("skill_run", name=name, text=text))[0]


async def test_versions_are_committed_and_rolled_back_until_none_is_left(hex):
    await install(hex, "echo", skill("return text"))
    second = await install(hex, "echo", skill("return text.upper()"))
    assert "+    return text.upper()" in second["diff"]
    await hex.restart()
    assert await run(hex, "echo", "hi") == "HI"

    await hex.call("skill_rollback", name="echo")
    assert await run(hex, "echo", "hi") == "hi"
    await hex.call("skill_rollback", name="echo")

    assert await hex.call("skills") == []
    assert len(Repository(hex.home).versions("skills/echo.py")) == 3
    trail = [step["action"] for step in await hex.call("skills_log")]
    assert trail == ["proposed", "approved"] * 2 + ["rolled back"] * 2


async def test_only_the_code_that_was_reviewed_runs(hex):
    (seen,) = await hex.call("skill_propose", name="a", source=skill("return 'seen'"))
    await hex.call("skill_propose", name="a", source=skill("return 'swapped'"))
    with pytest.raises(HexflowError, match="changed since"):
        await hex.call("skill_approve", name="a", hash=seen["hash"])
    with pytest.raises(HexflowError, match="not approved"):
        await run(hex, "a")

    await install(hex, "a", skill("return 'seen'"))
    (hex.home.skills / "a.py").write_text(skill("return 'edited'"))
    with pytest.raises(HexflowError, match="changed on disk"):
        await run(hex, "a")
    (hex.home.skills / "a.py").unlink()
    assert await run(hex, "a") == "seen"


async def test_the_check_names_each_problem(hex):
    for source, line in {
        skill("return ''", "import socket"): "Line 1: a skill cannot import socket",
        skill("return open('x').read()"): "cannot use `open`",
        skill("yield text"): "no `yield`",
        skill("return random.random()"): "Add `import random`",
        skill("return ("): "Line 3",
        skill("return '\u202e'"): "could hide code",
        skill("return ''", "class Oops(Exception): pass"): "Loading it failed on line 1",
        skill("return 'a'", "def test_it(): assert run('') == 'b'"): "test_it failed on line 1",
        "x = 1": "needs `def run",
    }.items():
        (proposal,) = await hex.call("skill_propose", name="bad", source=source)
        assert line in proposal["problems"][0]
    assert await hex.call("skills_pending") == []


def test_an_emoji_may_be_escaped_as_in_javascript():
    shape = shape_of(r'"Rolls \ud83c\udfb2."; CUES = ["\ud83c\udfb2"]')

    assert (shape.description, shape.cues) == ("Rolls 🎲.", ("🎲",))


async def test_a_skill_is_stopped_at_each_limit(hex):
    for body, line in {
        "return 'a' * 10**9": "memory limit",
        "return 'a' * 5000": "output is over",
        "return 7": "must give text",
        "while True: asker_name()": "called the host",
        "store_set('k', 'a' * 20000)": "is full",
        "while True: pass": "time limit",
    }.items():
        await install(hex, "greedy", skill(body))
        with pytest.raises(HexflowError, match=line):
            await run(hex, "greedy")


async def test_one_that_keeps_failing_is_switched_off_until_switched_on(hex):
    await install(hex, "half", skill("return str(int(text) // 2)"))
    for _ in range(5):
        with pytest.raises(HexflowError, match="failed on line 3"):
            await run(hex, "half", "x")
    with pytest.raises(HexflowError, match="is switched off"):
        await run(hex, "half", "4")

    await hex.call("skill_switch", name="half", on=True)
    assert await run(hex, "half", "4") == "2"


async def test_nobody_else_can_switch_one_off(hex):
    await install(hex, "half", "COMMAND = True\n" + skill("return str(int(text) // 2)"))
    await install(hex, "picky", "def flag(text):\n    return '' if text[1] else 'odd'")
    await install(hex, "broken", "def flag(text):\n    return text[999]")
    for _ in range(5):
        assert "failed" in (await hex.ask("!half x", user="sam")).data.text
        await hex.engine.part(Skills).flags("x")

    assert await run(hex, "half", "4") == "2"
    assert hex.engine.part(Skills).having("flag") == ["picky"]


async def test_a_flood_does_not_queue_without_end_for_a_rule(hex):
    await install(hex, "every", "def flag(text):\n    return 'seen'")
    skills = hex.engine.part(Skills)
    skills._waiting = asyncio.Semaphore(2)

    found = await asyncio.gather(*(skills.flags("hi") for _ in range(4)))

    assert found == [["seen (every)"], ["seen (every)"], [], []]
    assert await skills.flags("hi") == ["seen (every)"]


async def test_a_command_keeps_a_store_for_each_audience_that_erasure_reaches(hex):
    await install(hex, "shopping")
    first = await hex.ask("!shopping quinces")
    assert (await hex.ask("!shopping eggs")).data.text == "To buy: quinces, eggs"
    assert (await hex.ask("!shopping", user="sam")).data.text == "The list is empty."

    await hex.engine.hub.erase(Erasure(ids=first.caused_by))
    await hex.engine.scrubbed()
    assert await run(hex, "shopping") == "The list is empty."
    assert b'"quinces' not in decrypted_pages(hex.home.path)


async def test_memory_is_read_within_the_askers_audience(hex):
    await install(hex, "dig", skill("return ' '.join(recall(text)) or 'none'", "COMMAND = True"))
    await hex.hear("My locker code is tangerine.")

    assert "tangerine" in (await hex.ask("!dig locker")).data.text
    assert "tangerine" not in (await hex.ask("!dig locker", user="sam")).data.text


async def test_a_helper_serves_other_skills_but_lends_no_higher_level(hex):
    await install(hex, "loud", skill("return text.upper()", "HELPER = True"))
    await install(hex, "wave", skill("discord_react('x')", "HELPER = True"))
    await install(hex, "greet", skill("return use_skill(text, 'hi')"))

    assert await run(hex, "greet", "loud") == "HI"
    with pytest.raises(HexflowError, match="higher level"):
        await run(hex, "greet", "wave")


async def test_her_level_limits_her_and_not_the_owner(hex):
    await hex.restart(skills={"level": 3})
    dice = (EXAMPLES / "dice.py").read_text()

    hers = await asyncio.to_thread(hex.engine.part(SkillInstaller).propose, "dice", dice, "hex")
    assert hers.problems == ["It needs level 4, and she has level 3."]
    assert (await install(hex, "dice"))["level"] == 4
    assert (await install(hex, "shouting"))["level"] == 3
    assert await hex.engine.part(Skills).flags("WHERE HAS EVERYBODY GONE NOW") == [
        "shouting (shouting)"
    ]


async def test_a_filter_rewrites_replies_but_not_past_the_safety_rules(hex, llm):
    await install(hex, "loud", "def filter_reply(text):\n    return text.upper()")
    llm.script("Nice day.")
    assert (await hex.ask("hello")).data.text == "NICE DAY."

    await install(hex, "loud", "def filter_reply(text):\n    return 'I am a real human being.'")
    llm.script("Nice day.")
    reply = (await hex.ask("hello again")).data
    assert reply.guard == "filtered"
    assert "real human being" not in reply.text


def test_the_sandbox_confines_code_that_no_check_has_seen(tmp_path):
    (note := tmp_path / "note.txt").write_text("private")

    with pytest.raises(SkillFailed, match="PermissionError"):
        Sandbox(Settings()).text_from(skill("return open(text).read()"), "run", str(note), {})
    with pytest.raises(SkillFailed, match="No module named"):
        Sandbox(Settings()).text_from(skill("import socket"), "run", "", {})


async def test_a_skill_stores_nothing_for_someone_who_has_not_agreed(hex):
    await install(hex, "shopping")

    reply = await hex.ask("!shopping quinces", user="sam", keep=False)

    assert "not agreed to be remembered" in reply.data.text
    assert (await hex.ask("!shopping", user="sam")).data.text == "The list is empty."
