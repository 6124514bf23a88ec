import asyncio
import base64
import json
import re
from datetime import UTC, datetime, timedelta

from playwright.async_api import expect

from hexflow.features.vision import states
from hexflow.features.vision.sight import Sight
from hexflow.schemas.event import Event
from hexflow.schemas.sight import Frame, shot_event
from hexflow.schemas.talk import Reply
from tests.fakes.llm_server import Hang
from tests.harness import message, prompt_text, soon

expect.set_options(timeout=60_000)
TONE = """() => { navigator.mediaDevices.getUserMedia = async () => {
    const audio = new AudioContext(), tone = audio.createOscillator();
    tone.start();
    return tone.connect(audio.createMediaStreamDestination()).stream;
}}"""
REFUSAL = """() => { navigator.mediaDevices.getUserMedia = async () => {
    throw new DOMException("", "NotFoundError");
}}"""


async def test_a_chat_streams_stops_takes_reminders_and_keeps_its_history(served, page, llm):
    log, box = page.get_by_role("log"), page.get_by_label("Message", exact=True)
    await expect(log).to_contain_text("I live in here now")
    files = "performance.getEntries().filter((e) => e.name.includes('/static/'))"
    loaded = await page.evaluate(f"{files}.map((e) => e.decodedBodySize)")
    assert 10_000 < sum(loaded) < 1_000_000

    llm.script(["Once upon a time there was a goblin. ", "She was ", Hang()])
    await box.fill("<b>A story</b>, please")
    await box.press("Enter")
    await expect(log).to_contain_text("there was a goblin")
    await page.get_by_role("button", name="Stop").click()
    await expect(log).to_contain_text("stopped")
    await expect(log).to_contain_text("<b>A story</b>")
    (reply,) = served.events("replies")
    await expect(log.get_by_role("link", name="Why?")).to_have_attribute(
        "href", f"#/streams/why/{reply.id}"
    )

    place = {"conversation": reply.key, "audience": reply.key, "source": "terminal"}
    reminder = Reply(**place, source_id="", text="Tea is ready.", occasion="reminder")
    await served.submit(Event("a" * 32, datetime.now(UTC), reply.key, reminder))
    await expect(log).to_contain_text("Tea is ready.")
    await soon(lambda: len(served.events("deliveries")) == 2)

    old = (message(f"old {n}.", addressed=False, on="2020-01-01") for n in range(60))
    await served.submit(*old)
    await served.engine.settle()
    await page.reload()
    await page.get_by_role("button", name="Earlier messages").click()
    await expect(log.locator("article")).to_have_count(64)
    await expect(log.locator("article").nth(1)).to_contain_text("old 0.")
    await expect(log.locator("article").last).to_contain_text("Tea is ready.")

    await box.fill("a" * 32_001)
    await box.press("Enter")
    await expect(page.get_by_role("alert")).to_contain_text("Send it in parts")
    await expect(box).to_have_value("a" * 32_001)
    await box.fill("Short, then.")
    await box.press("Enter")
    await expect(log).to_contain_text("Short, then.")
    await expect(page.get_by_role("alert")).to_have_count(0)


async def test_voice_sends_sound_reports_what_it_played_and_names_what_is_missing(page):
    sockets, sent = asyncio.Queue(), []
    await page.route_web_socket(re.compile("/api/voice"), sockets.put_nowait)
    await page.reload()
    talk = page.get_by_role("button", name="Talk")
    await page.evaluate(REFUSAL)
    await talk.click()
    await expect(page.get_by_role("alert")).to_contain_text("There is no microphone")

    await page.evaluate(TONE)
    await talk.click()
    socket = await asyncio.wait_for(sockets.get(), 60)
    socket.on_message(lambda frame: sent.append(frame))
    socket.send(json.dumps({"type": "ready"}))
    await soon(lambda: any(isinstance(frame, bytes) and any(frame) for frame in sent))

    def speak(reply_id, seconds):
        pcm = base64.b64encode(bytes(int(16_000 * seconds))).decode()
        piece = {"reply_id": reply_id, "text": "Hi 🙂", "start": 0, "pcm": pcm, "rate": 8000}
        socket.send(json.dumps({"type": "speech", "data": piece | {"mouth": [], "last": True}}))

    def reports():
        return [(*json.loads(frame).values(),)[1:] for frame in sent if isinstance(frame, str)]

    speak("long", 60)
    socket.send(json.dumps({"type": "turn", "data": {"state": "interrupted", "reply_id": "long"}}))
    speak("short", 0.1)
    await soon(lambda: len(reports()) == 3)
    assert reports() == [("long", 0, False), ("short", 0, False), ("short", 4, True)]

    socket.send(json.dumps({"type": "error", "message": "Voice needs its extra."}))
    await expect(page.get_by_role("alert")).to_have_text("Voice needs its extra.")
    await expect(talk).to_be_visible()


async def test_a_slash_command_is_completed_asks_first_and_never_reaches_the_model(
    served, page, llm
):
    await served.hear("My locker word is marmalade.")
    log, box = page.get_by_role("log"), page.get_by_label("Message", exact=True)
    await expect(log).to_contain_text("marmalade")

    await box.fill("/f")
    await expect(page.get_by_role("option")).to_have_text(
        [re.compile("/facts"), re.compile("/forget")]
    )
    await box.press("ArrowDown")
    await box.press("Tab")
    await expect(box).to_have_value("/forget ")
    await box.press_sequentially("marmalade")
    await box.press("Enter")
    await expect(page.get_by_role("dialog")).to_contain_text("Erase 1 message")
    await page.get_by_role("dialog").get_by_role("button").last.click()

    await expect(log).to_contain_text("Gone.")
    await expect(log).not_to_contain_text("marmalade")
    await expect(box).to_be_focused()
    assert llm.replies == []


async def test_an_outage_and_a_draft_outlast_a_reload_but_not_their_cause(served, page, llm):
    log, box = page.get_by_role("log"), page.get_by_label("Message", exact=True)
    llm.stop()
    await box.fill("Are you there?")
    await box.press("Enter")
    await expect(log).to_contain_text("will be answered")
    await box.fill("Half a thought")

    await page.reload()
    await expect(log).to_contain_text("will be answered")
    await expect(box).to_have_value("Half a thought")
    llm.start()
    await expect(log).to_contain_text("Hmph.")
    await expect(log).not_to_contain_text("will be answered")

    await page.get_by_role("button", name="Log out").click()
    await page.wait_for_function("() => sessionStorage.length === 0")


async def test_takes_are_asked_for_stepped_through_edited_and_branched_from(served, page, llm):
    log, box = page.get_by_role("log"), page.get_by_label("Message", exact=True)
    hers = log.get_by_role("article", name="Hex").filter(has_not_text="I live in here now")
    mine = log.get_by_role("article", name="You")

    async def edit(article, text):
        await article.get_by_role("button", name="Edit").click()
        await page.get_by_label("New text").fill(text)
        await page.keyboard.press("Enter")
        await expect(page.get_by_label("New text")).to_have_count(0)
        await expect(box).to_be_focused()

    llm.script("Apples.", "Pears.", "And plums.", "Red.", "Green.", "Leeks.")
    await box.fill("Name a fruit")
    await box.press("Enter")
    await hers.get_by_role("button", name="Retry").click()
    await expect(hers).to_contain_text(re.compile("Pears.*2/2", re.S))
    await box.press("ArrowLeft")
    await expect(hers).to_contain_text(re.compile("Apples.*1/2", re.S))
    await page.reload()
    await hers.get_by_role("button", name="Continue").click()
    await expect(hers).to_contain_text(re.compile("Apples. And plums.*3/3", re.S))
    await edit(hers, "Quinces.")
    await expect(hers).to_contain_text(re.compile("edited.*Quinces.*4/4", re.S))

    await box.fill("Name a color")
    await box.press("Enter")
    await expect(hers.last).to_contain_text("Red.")
    assert "Quinces." in prompt_text(llm.replies[-1])
    await edit(mine.last, "Name a colour")
    await expect(hers).to_have_text([re.compile("Quinces"), re.compile("Green")])
    await expect(mine).to_have_text([re.compile("fruit"), re.compile("colour")])

    await edit(mine.first, "Name a vegetable")
    await expect(hers).to_have_text([re.compile("Leeks")])
    await page.get_by_role("link", name="Back to the original").click()
    await expect(hers).to_have_count(2)
    await mine.last.get_by_role("button", name="Delete").click()
    await page.get_by_role("dialog").get_by_role("button").last.click()
    await expect(mine.or_(hers)).to_have_text([re.compile("fruit"), re.compile("Quinces")])


async def test_what_she_remembered_for_a_reply_is_corrected_and_forgotten_there(served, page):
    await served.hear("I work at the bakery.", on="2026-03-02")
    await served.ask("Where do I work?")
    await page.get_by_role("button", name="Remembered").click()
    remembered = page.get_by_role("group", name="Remembered")
    fact = remembered.get_by_role("listitem").filter(has=page.get_by_role("button", name="Correct"))
    await expect(fact).to_contain_text("works at the bakery")

    await fact.get_by_role("button", name="Correct").click()
    await page.get_by_role("dialog").get_by_role("textbox").fill("the museum")
    await page.keyboard.press("Enter")
    await expect(page.get_by_role("status")).to_contain_text("museum")
    await expect(fact.filter(has_text="bakery")).to_have_count(0)

    await served.ask("So where do I work?")
    await page.get_by_role("button", name="Remembered").first.click()
    await expect(page.get_by_role("article", name="Hex")).to_have_count(3)
    await page.get_by_role("button", name="Remembered").last.click()
    await fact.filter(has_text="museum").get_by_role("button", name="Forget").click()
    await page.get_by_role("button", name="Forget for good").click()
    await expect(page.get_by_role("dialog")).to_have_count(0)
    assert "museum" not in await served.slash("/facts")


async def test_what_is_typed_is_read_ahead_as_the_prompt_of_its_reply(
    served, page, llm, monkeypatch
):
    async def as_if_embedded(context, ahead, message):
        await ahead.read(message)

    monkeypatch.setattr("hexflow.commands.console_chat.drafting", as_if_embedded)
    box = page.get_by_label("Message", exact=True)

    await box.fill("Zanzibar is far")
    await soon(lambda: any("Zanzibar" in prompt_text(request) for request in llm.requests))
    (read,) = [request for request in llm.requests if "Zanzibar" in prompt_text(request)]
    assert served.events("messages") == []
    await box.press("Enter")

    await soon(lambda: llm.replies)
    assert read["max_tokens"] == 1
    assert read["messages"][:-1] == llm.replies[0]["messages"][:-1]
    assert read["messages"][-1]["content"].endswith("Zanzibar is far")


async def test_a_reminder_shows_in_the_title_while_the_chat_is_out_of_sight(served, page):
    await page.get_by_role("link", name="Memory", exact=True).click()
    await expect(page).to_have_title("Memory · Hexflow")
    for number, whose in enumerate(["private:owner", "private:name:Ann"]):
        place = {"conversation": whose, "audience": whose, "source": "console"}
        reminder = Reply(**place, source_id="", text="Tea is ready.", occasion="reminder")
        await served.submit(Event(str(number) * 32, datetime.now(UTC), whose, reminder))

    await expect(page).to_have_title("(1) Reminder · Hexflow")
    assert served.events("deliveries") == []
    await page.get_by_role("link", name="Chat ● Reminder").click()
    await expect(page.get_by_role("log")).to_contain_text("Tea is ready.")
    await expect(page).to_have_title("Chat · Hexflow")


async def test_the_chat_shows_a_live_camera_and_switches_it_off(served, page, monkeypatch):
    monkeypatch.setattr(states, "SILENT_AFTER", timedelta(hours=1))
    sight = served.engine.part(Sight)
    await sight.switch("camera", on=True, here=False)
    sight.states.report("camera", "There is no camera 0.")
    sight.states.note(shot_event(Frame(line="elsewhere", number=0)))

    await page.get_by_text("Live: the camera.").wait_for()
    assert "camera" not in sight.states.troubles
    await page.get_by_role("button", name="Switch off").click()
    await expect(page.get_by_text("Live: the camera.")).to_be_hidden()
    assert not sight.states.is_on("camera")
