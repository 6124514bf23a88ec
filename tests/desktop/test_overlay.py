"""The real command on a real X server, over a window, with a compositor."""

import asyncio
import json
import os
import shutil

import pytest
from PIL import ImageGrab

from hexflow.api import pages
from hexflow.desktop.window import ABOVE
from hexflow.runtime.serving import serving
from tests.display import until
from tests.harness import TOKEN
from tests.ports import free_port

UNDER, BODY, PAPER, LIVE = (255, 255, 0), (0, 0, 255), (253, 250, 242), (179, 38, 30)
# It stands in for her page: a square of known place and colour, which tells when it rests.
PAGE = {
    "index.html": "",
    "avatar.html": '<link rel="stylesheet" href="/static/a.css"><p></p><script src="/static/a.js">'
    "</script>",
    "a.css": "p {position: fixed; left: 100px; top: 100px; width: 100px; height: 100px; "
    "margin: 0; background: blue}",
    "a.js": """window.avatar = {
        pointAt(x, y) { if (x === -50 && y === 20) fetch("/static/followed") },
        rest(resting) { fetch(`/static/rest-${resting}`) },
        silhouette: () => [[60, 100, 140, 100]],
    };
    document.body.dataset.ready = "";""",
}


@pytest.fixture
def desk(xvfb, home):
    if not shutil.which("xcompmgr"):
        pytest.skip("xcompmgr is not installed")
    xvfb.start("xcompmgr")
    xvfb.under = xvfb.open("Under", "Under", geometry="100x30+0+0", colour="yellow")
    until(lambda: pixel(xvfb, 250, 300) == UNDER, "the compositor's first picture")
    flags = "--ignore-gpu-blocklist --disable-gpu-compositing"
    # Chromium does not start as root with its sandbox, and CI is root.
    home.env["QTWEBENGINE_CHROMIUM_FLAGS"] = flags + " --no-sandbox" * (os.getuid() == 0)
    home.path.mkdir(exist_ok=True)
    (home.path / "desktop.json").write_text('{"x": 100, "y": 50}')
    return xvfb


def pixel(desk, x, y):
    return ImageGrab.grab((x, y, x + 1, y + 1), xdisplay=desk.name).getpixel((0, 0))


def click_through(desk, x, y):
    def reaches_the_window_under():
        desk.run("xdotool", "mousemove", str(x), str(y), "click", "1")
        return desk.run("xdotool", "getactivewindow") == desk.under

    desk.open("Other", "Other", geometry="5x2+1100+700")
    until(reaches_the_window_under, "the click")


def write(desk, text):
    desk.run("xdotool", "key", "ctrl+alt+h")
    focus = ("xdotool", "getwindowfocus", "getwindowname")
    until(lambda: desk.run(*focus) == "Hexflow", "the hotkey")
    desk.run("xdotool", "type", text)
    desk.run("xdotool", "key", "Return")


async def test_she_lives_over_another_window(desk, home, hex, llm, tmp_path, monkeypatch):
    (static := tmp_path / "static").mkdir()
    for name, content in PAGE.items():
        (static / name).write_text(content)
    fetched, serve = [], pages._served
    monkeypatch.setattr(pages, "STATIC", static)
    monkeypatch.setattr(pages, "_served", lambda n, r: fetched.append(n) or serve(n, r))
    port = free_port()
    await hex.restart(api={"port": port, "token": TOKEN})
    home.env["HEXFLOW_DESKTOP_TOKEN"] = TOKEN
    y = 50 + ABOVE + 150

    def use():
        until(lambda: pixel(desk, 250, y) == BODY, "her body")
        assert pixel(desk, 175, y) == UNDER, "inside her outline, what is not drawn shows through"
        click_through(desk, 380, y)
        assert pixel(desk, 250, y) == BODY, "she stays over the window that was clicked"
        desk.run("xdotool", "mousemove", "50", str(50 + ABOVE + 20))
        until(lambda: "followed" in fetched, "her gaze")

        desk.run("xdotool", *f"mousemove 250 {y} mousedown 1 mousemove 550 {y} mouseup 1".split())
        until(lambda: (pixel(desk, 250, y), pixel(desk, 550, y)) == (UNDER, BODY), "the move")
        until(lambda: json.loads((home.path / "desktop.json").read_text())["x"] == 400, "a note")

        assert pixel(desk, 700, ABOVE + 30) == UNDER
        llm.script("<b>Morning.</b>")
        write(desk, "Good morning")
        until(lambda: hex.events("deliveries"), "the reply")
        until(lambda: pixel(desk, 700, ABOVE + 30) == PAPER, "the bubble")
        assert [said.data.text for said in hex.events("messages")] == ["Good morning"]

        hex.engine.hub.calls.add("private:owner")
        until(lambda: pixel(desk, 560, 50 + ABOVE + 441) == LIVE, "the microphone's indicator")

        desk.run("xdotool", "key", "ctrl+alt+b")
        until(lambda: "rest-true" in fetched and pixel(desk, 550, y) == UNDER, "her rest")
        desk.run("xdotool", "key", "ctrl+alt+b")
        until(lambda: "rest-false" in fetched and pixel(desk, 550, y) == BODY, "her return")
        click_through(desk, 680, y)

    with home.started("desktop", "--url", f"http://127.0.0.1:{port}") as process:
        async with serving(hex.engine):
            await asyncio.to_thread(use)
        while "does not answer" not in (line := await asyncio.to_thread(process.stderr.readline)):
            assert line
        # Only by coming back can she learn that the token has changed.
        await hex.restart(api={"port": port, "token": "another"})
        async with serving(hex.engine):
            assert await asyncio.to_thread(process.wait, 60) == 2
        said = process.stderr.read()
    assert "refuses that token" in said.splitlines()[-1]
    assert "Traceback" not in said


def test_what_is_missing_or_wrong_takes_one_line(home, monkeypatch):
    for name in ("DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)

    (no_display,) = home.run("desktop", status=1).stderr.splitlines()
    (bad_url,) = home.run(
        "desktop", "--url", "http://localhost/#token=x", status=2
    ).stderr.splitlines()

    assert "no display" in no_display
    assert "no path or token" in bad_url


def test_alone_she_runs_the_engine_and_draws_her_own_page(desk, home):
    (home.path / "desktop.json").write_text('{"x": 100, "y": 50, "size": 160}')

    with home.started("desktop") as process:
        shown = ("xdotool", "search", "--onlyvisible", "--pid", str(process.pid))
        until(lambda: desk.run(*shown), "her window")
        until(lambda: pixel(desk, 250, 50 + ABOVE + 70) != UNDER, "her body")
        click_through(desk, 110, 50 + ABOVE + 140)
        process.terminate()
        assert process.wait(60) == 0, process.stderr.read()

    assert json.loads((home.path / "logins.json").read_text()) == {}
