"""The sight flow and its switches. Her eyes are scripted here; the screen is a real one."""

import base64
import io
import threading
from types import SimpleNamespace

import psutil
import pytest
from PIL import Image

from hexflow.features.vision import context_tracker
from hexflow.features.vision.replies import current_context, may_show_pictures
from hexflow.features.vision.sight import Sight
from hexflow.home.settings import Settings
from hexflow.schemas.sight import Capture, Frame, Observation, shot_event
from tests.harness import decrypted_pages, prompt_text, soon


def frame(number):
    """Its width tells the scripted eyes which one it is."""
    Image.new("RGB", (100 + number, 80)).save(out := io.BytesIO(), "JPEG")
    jpeg = base64.b64encode(out.getvalue()).decode()
    return shot_event(Frame(line="a", number=number, jpeg=jpeg))


def values(hex):
    return [event.data.value for event in hex.events("perception")]


def capturing():
    children = psutil.Process().children()
    return [child for child in children if "capture.child" in " ".join(child.cmdline())]


@pytest.fixture
def eyes(hex):
    eyes = SimpleNamespace(shown=[], free=threading.Event(), reset=list, close=list)

    def see(rgb, seconds):
        eyes.shown.append(rgb.shape[1] - 100)
        eyes.free.wait(60)
        seen = Observation(kind="gesture", value=str(eyes.shown[-1]))
        return SimpleNamespace(observations=[seen], gaze=None)

    eyes.see = see
    hex.engine.part(Sight).models._eyes = eyes
    yield eyes
    eyes.free.set()


async def test_slow_eyes_get_the_newest_frame_and_hold_up_no_reply(hex, eyes):
    hex.engine.hub.pass_on(frame(9))
    await hex.ask("The camera is still off")
    await hex.engine.part(Sight).switch("camera", on=True)
    hex.engine.hub.pass_on(frame(0))
    await soon(lambda: eyes.shown)

    hex.engine.hub.pass_on(*map(frame, range(1, 6)))
    assert (await hex.ask("Hello")).data.outcome == "answered"
    eyes.free.set()

    await soon(lambda: len(values(hex)) == 2)
    assert values(hex) == ["0", "5"]
    await hex.settle()
    assert frame(5).data.jpeg[:200].encode() not in decrypted_pages(hex.home.path)


async def test_off_drops_the_frame_in_hand_and_a_bad_frame_harms_only_itself(hex, eyes):
    sight = hex.engine.part(Sight)
    await sight.switch("camera", on=True)
    hex.engine.hub.pass_on(frame(0))
    await soon(lambda: eyes.shown)

    await sight.switch("camera", on=False)
    assert sight.states.live() == []
    eyes.free.set()
    await sight.switch("camera", on=True)
    hex.engine.hub.pass_on(shot_event(Frame(line="a", number=1, jpeg="bm8=")))
    await soon(lambda: any("no picture" in line for line in hex.said))
    hex.engine.hub.pass_on(frame(2))

    assert await soon(lambda: values(hex)) == ["2"]


async def test_an_activity_is_kept_only_when_it_changes(hex):
    await hex.engine.part(Sight).switch("screen", on=True)

    for number, app in enumerate(["Code", "Code", "Discord", "Discord", "Code"]):
        hex.engine.hub.pass_on(shot_event(Capture(line="a", number=number, app=app)))
        await soon(lambda count=number // 2 + 1: len(values(hex)) >= count)

    assert values(hex) == ["coding", "chat", "coding"]


@pytest.mark.parametrize(
    ("url", "vision", "hosts", "shown"),
    [
        ("http://127.0.0.1:1/v1", True, [], True),
        ("http://127.0.0.1:1/v1", False, [], False),
        ("https://gpu.example/v1", True, [], False),
        ("https://gpu.example/v1", True, ["GPU.example"], True),
        ("https://localhost.gpu.example/v1", True, ["gpu.example"], False),
    ],
)
def test_a_picture_leaves_this_machine_only_for_a_named_host(url, vision, hosts, shown):
    settings = Settings(llm={"base_url": url, "vision": vision}, sight={"picture_hosts": hosts})

    assert may_show_pictures(settings) is shown


async def test_the_screen_stays_on_answers_looks_and_stops_with_its_process(
    xvfb, hex, llm, monkeypatch
):
    monkeypatch.setattr(context_tracker, "TICK_SECONDS", 0.05)
    xvfb.open("Code", "main.py - Visual Studio Code", "ZeroDivisionError")
    await hex.engine.part(Sight).switch("screen", on=True, here=True)
    await hex.restart(llm={"vision": True})
    assert not capturing()

    hex.engine.attend()
    await soon(lambda: current_context(hex.engine.log).activity == "coding")
    await hex.ask("Look at my screen")
    xvfb.open("KeePassXC", "Passwords.kdbx - KeePassXC", "hunter2")
    await hex.ask("Look at my screen")
    (child,) = capturing()
    await hex.engine.part(Sight).switch("screen", on=False)

    assert "data:image/jpeg" in str(llm.replies[0]["messages"][-1])
    assert "it is private" in prompt_text({"messages": llm.replies[1]["messages"][-1:]})
    await soon(lambda: not child.is_running())
    assert [line for line in hex.said if "screen" in line] == [
        "The screen is live. `hexflow senses off` stops it.",
        "The screen is no longer live.",
    ]


async def test_no_display_is_one_line_and_she_goes_on(hex, monkeypatch):
    for name in ("DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)
    hex.engine.attend()
    await hex.engine.part(Sight).switch("screen", on=True, here=True)

    trouble = await soon(lambda: hex.engine.health().get("screen"))

    assert "display" in trouble and hex.said.count(trouble) == 1
    assert [state["trouble"] for state in await hex.call("senses")] == [None, trouble]
    assert (await hex.ask("Hello")).data.outcome == "answered"
