"""Inner life, Streams, Skills and Settings."""

import asyncio
import json
import tomllib
from datetime import UTC, datetime, timedelta

import pytest
from playwright.async_api import expect

from hexflow.commands.mind_charts import MOST_POINTS
from hexflow.errors import UsageError
from hexflow.features.avatar.files import AvatarFiles
from hexflow.features.skills.installer import SkillInstaller
from hexflow.log.interface import Tombstone
from hexflow.schemas.event import Event
from hexflow.schemas.inner import Appraisal
from hexflow.schemas.talk import message_event
from tests.harness import message

SKILL = '"""Shouts."""\n\ndef run(text: str) -> str:\n    return text.upper()\n'


async def test_charts_are_thinned_and_end_at_her_mood_and_everyones_score(hex):
    start = datetime.now(UTC) - timedelta(hours=130)
    times = [(start + timedelta(hours=n, minutes=30)).isoformat() for n in range(130)]
    await hex.submit(*(message(f"Thanks for tip {n}!", on=at) for n, at in enumerate(times)))
    await hex.submit(*(message("Hi!", user=f"Guest {n}") for n in range(8)))
    await hex.ask("You are useless and I hate you.", on=times[0])

    (series,), (day,) = [await hex.call("inner_series", days=days) for days in (0, 1)]
    (her,) = await hex.call("portrait")

    assert len(day["mood"]) < len(series["mood"]) <= MOST_POINTS
    assert series["mood"][-1][1:] == [her["mood"]["valence"], her["mood"]["arousal"]]
    ends = {line["user"]: line["points"][-1][1] for line in series["relationships"]}
    assert ends == {each["user"]: each["score"] for each in her["relationships"]}
    assert len(ends) == 9


@pytest.mark.parametrize("time", ["2026-03-02T12:00+23:59", "1930-03-02T12:00+00:19:32"])
async def test_an_offset_that_no_zone_has_today_breaks_neither_chart_nor_report(hex, time):
    at = datetime.fromisoformat(time)
    await hex.submit(message_event(message("Thanks for the tip!").data, at=at))
    await hex.settle()

    (series,) = await hex.call("inner_series", days=0)
    (report,) = await hex.call("report")

    assert hex.events("messages")[0].time == at
    assert "mood" in series and "<html" in report


async def test_pages_give_each_kept_event_once_and_never_sound(hex):
    said = [message(f"Note {n}", addressed=False) for n in range(70)]
    await hex.submit(*said)
    await hex.settle()
    hex.engine.log.erase([Tombstone(e.id, "messages") for e in said[20:55]])

    (first,) = await hex.call("topic_page", topic="messages")
    (second,) = await hex.call("topic_page", topic="messages", before=first["older"])

    assert [len(first["events"]), second["older"]] == [20, None]
    ids = [event["id"] for event in first["events"] + second["events"]]
    assert ids == [event.id for event in reversed(said[:20] + said[55:])]
    with pytest.raises(UsageError, match="not kept"):
        await hex.call("topic_page", topic="audio.chunks")


async def test_secrets_and_programs_are_neither_shown_nor_changed(hex, monkeypatch):
    config = (
        '[llm]\napi_key = "hush1"\n[voice]\nhearing_url = "http://me:hush2@127.0.0.1"\n'
        '[mcp.servers.notes]\ncommand = "notes"\nargs = ["hush3"]\n'
    )
    hex.home.config.write_text(config)
    monkeypatch.setenv("HEXFLOW_DISCORD__TOKEN", "hush4")

    settings = {
        each["name"]: each for part in await hex.call("settings") for each in part["settings"]
    }

    assert "hush" not in json.dumps(settings)
    assert settings["discord.token"]["variable"] == "HEXFLOW_DISCORD__TOKEN"
    for name in ("mcp.servers", "research.chromium", "api.token", "llm.base_url", "no.such"):
        with pytest.raises(UsageError, match=r"cannot be changed here|not a setting"):
            await hex.call("change_settings", changes={name: "http://127.0.0.1"})
    assert hex.home.config.read_text() == config


async def test_the_owner_goes_through_every_page(served, page):
    def button(name):
        return page.get_by_role("button", name=name, exact=True)

    async def sees(text):
        await expect(page.get_by_text(text).first).to_be_visible(timeout=60_000)

    await page.set_viewport_size({"width": 390, "height": 700})
    await page.goto("/#/inner")
    await sees("Nobody spoke to her")
    reply = await served.ask("I work at the bakery. <b>Nice</b>, eh?")
    await page.goto("/#/streams")
    await sees("lag 0")
    await page.get_by_role("button", name="topic replies").press("Enter")
    await expect(button("flow respond")).to_be_visible(timeout=60_000)
    await page.get_by_role("link", name="Hmph.").click()
    await page.get_by_role("region", name="What led to it").get_by_role("link").click()
    effects = page.get_by_role("region", name="What came of it")
    await effects.get_by_role("link", name="works at the bakery").wait_for()
    await effects.get_by_role("link", name="Why?").click()
    await sees("<b>Nice</b>, eh?")
    belief = next(iter(served.engine.inner.nature("").beliefs))
    judged = {"supports": False, "kind": "evidence", "strength": 0.8, "marks": (1,)}
    argument = Appraisal(audience=reply.data.audience, claim=belief, is_new=False, **judged)
    await served.submit(Event("argument", reply.time, reply.key, argument, reply.caused_by))
    await page.goto("/#/inner")
    await page.locator("summary", has_text=belief).press("Enter")
    await sees("I work at the bakery.")
    await expect(page.get_by_role("img", name="Valence")).to_be_visible(timeout=60_000)

    installer = served.engine.part(SkillInstaller)
    await asyncio.to_thread(installer.propose, "shout", SKILL)
    (served.home.path / "patches").mkdir()
    (served.home.path / "patches" / "abc.patch").write_text("--- a\n+++ b\n+her line\n")
    await page.goto("/#/skills")
    await page.locator("summary", has_text="abc.patch").click()
    await sees("+her line")
    await sees("text.upper()")
    await asyncio.to_thread(installer.propose, "shout", SKILL.replace("upper", "lower"))
    await button("Approve").click()
    await sees("has changed since you saw it")
    await sees("text.lower()")
    await asyncio.to_thread(installer.propose, "shout", SKILL.replace("upper", "title"))
    await button("Reject").click()
    await sees("text.title()")
    await button("Approve").click()
    await button("Switch off").click()
    await sees("shout is off.")
    await button("Switch on").wait_for()
    assert not installer.catalog.snapshot.skills["shout"].is_on
    second = await asyncio.to_thread(installer.propose, "shout", SKILL)
    await served.call("skill_approve", name="shout", hash=second.hash)
    page.once("dialog", lambda dialog: dialog.accept())
    await button("Remove").click()
    await sees("was left alone")
    assert installer.catalog.snapshot.skills["shout"].hash == second.hash

    await page.goto("/#/settings")
    upload, files = page.get_by_label("A VRM"), AvatarFiles(served.home.path, print)
    goblin, _ = files.model()
    whole = goblin.read_bytes()
    zeroed = whole[: 28 + int.from_bytes(whole[12:16], "little")].ljust(len(whole), b"\0")
    await upload.set_input_files({"name": "a.vrm", "mimeType": "", "buffer": zeroed})
    await sees("She keeps the last model.")
    await upload.set_input_files(goblin)
    await sees("is her body now.")
    assert files.model()[0] != goblin
    page.once("dialog", lambda dialog: dialog.accept())
    await button("Remove the uploaded body").click()
    await sees("The uploaded body is removed.")
    assert files.model()[0] == goblin

    await page.get_by_label("Your name").fill("Sam")
    await page.get_by_label("Time zone").fill("Mars/Base")
    await page.keyboard.press("Enter")
    await sees("not an IANA zone")
    await page.get_by_label("Time zone").fill("")
    for wanted, label, value in (
        ("temperature", "Temperature", "0.2"),
        ("query prefix", "Query prefix", "query: "),
        ("recall key", "API key", "hush"),
    ):
        await page.get_by_label("Find a setting").fill(wanted)
        await page.get_by_label(label).fill(value)
    await page.keyboard.press("Enter")
    await sees("Saved.")
    await page.get_by_placeholder("Set, and hidden").wait_for()
    assert tomllib.loads(served.home.config.read_text()) == {
        "owner": {"name": "Sam"},
        "llm": {"temperature": 0.2},
        "recall": {"query_prefix": "query: ", "api_key": "hush"},
    }

    await page.get_by_label("Name", exact=True).fill("Mia")
    await page.get_by_label("A child").check()
    for label in ("Choose the owner's PIN", "The same again"):
        await page.get_by_label(label).fill("43.1")
    await button("Save profile").click()
    await page.get_by_label("Owner's PIN", exact=True).fill("43.1")
    await page.keyboard.press("Enter")
    await button("Remove Mia").click()
    assert [each["name"] for each in await served.call("household")] == ["Mia"]
    page.once("dialog", lambda dialog: dialog.accept())
    await button("Remove Mia").click()
    await sees("Mia has no profile")
    assert await page.locator("main").evaluate("main => main.scrollWidth <= main.clientWidth")
