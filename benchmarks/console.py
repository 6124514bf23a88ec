"""The console's first load, and its lists in a small home and a large one, in real Chromium.

uv run python -m benchmarks.console LOCOMO_FOLDER --sizes 1000 100000

The messages are those of recall_scale.py, but all the owner's and all in private, so that one chat
and one person's facts hold everything. A time runs from the click to the frame that shows the list.
"""

import argparse
import shutil
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks.recall_data import Corpus, learn, read_locomo
from benchmarks.recall_scale import invent_vectors, invented
from hexflow.home.folder import Home
from hexflow.home.key import save_key
from hexflow.home.settings import Settings
from hexflow.memory.store import Store
from hexflow.schemas.event import Event
from hexflow.schemas.talk import OWNER, Message, private
from tests.fakes.llm_server import ScriptedLlm
from tests.harness import Household

ROUNDS = 20
_CLICK = """async ([target, list]) => {
  const shown = () => document.querySelector(list)?.innerHTML;
  const [before, began] = [shown(), performance.now()];
  target.click();
  do await new Promise(requestAnimationFrame); while (!shown() || shown() === before);
  await new Promise((painted) => setTimeout(painted));
  return performance.now() - began;
}"""
_SCROLL = """async (element) => {
  const gaps = [];
  let last = await new Promise(requestAnimationFrame);
  const step = element.matches(".chat-log") ? -40 : 40;
  while (gaps.length < 90) {
    element.scrollBy(0, step);
    const now = await new Promise(requestAnimationFrame);
    gaps.push(now - last);
    last = now;
  }
  return gaps;
}"""


def the_owners(corpus: Corpus, size: int) -> Iterator[Event[Message]]:
    place = dict.fromkeys(["conversation", "audience"], private(OWNER))
    changes = place | {"account": OWNER, "user": OWNER, "origin": "import", "addressed": False}
    for event in invented(corpus, size):
        yield replace(event, key=private(OWNER), data=event.data.model_copy(update=changes))


def build(path: Path, corpus: Corpus, size: int) -> None:
    home = Home.at(path)
    save_key(home, bytes(32))
    with closing(Store(home.store, bytes(32), Settings())) as store:
        learn(store, the_owners(corpus, size), facts=True)
        invent_vectors(store)


def first_load(browser: Browser, url: str, avatar: str) -> None:
    with browser.new_context() as context:
        page, sizes = context.new_page(), []
        page.add_init_script(f"localStorage.avatar = '{avatar}'")
        devtools = context.new_cdp_session(page)
        devtools.send("Network.enable")
        devtools.on("Network.dataReceived", lambda got: sizes.append(got["dataLength"]))
        page.goto(url)
        page.locator("[data-ready]" if avatar == "shown" else "article").first.wait_for()
        page.wait_for_timeout(1000)
    print(f"  first load, avatar {avatar}: {sum(sizes) / 1000:,.0f} kB, uncompressed")


def tell(name: str, times: list[float]) -> None:
    print(f"  {name}: median {statistics.median(times):.0f} ms, longest {max(times):.0f} ms")


def lists(page: Page, questions: list[str]) -> None:
    def click(role: str, name: str, shows: str = ".memory ol") -> float:
        target = page.get_by_role(role, name=name, exact=True).element_handle()
        return page.evaluate(_CLICK, [target, shows])

    def repeated(name: str, step: Callable[[], float], rounds: int = ROUNDS) -> None:
        tell(name, [step() for _ in range(rounds)])

    def search() -> float:
        page.get_by_role("searchbox").fill(questions.pop())
        return click("button", "Search")

    page.locator("article").first.wait_for()
    repeated("chat, earlier", lambda: click("button", "Earlier messages", ".chat-log"), 15)
    tell("chat, a frame while scrolling", page.locator(".chat-log").evaluate(_SCROLL))
    tell("memory, opened", [click("link", "Memory")])
    tell("memory, a frame while scrolling", page.locator("main").evaluate(_SCROLL))
    repeated("memory, older", lambda: click("button", "Older"), 15)
    tell("first search", [search()])
    repeated("search", search)
    facts = []
    for _ in range(5):
        click("link", "Everything")
        facts.append(click("link", "Facts"))
    tell("facts", facts)
    began = time.perf_counter()
    with page.expect_download(timeout=600_000):
        page.get_by_role("button", name="Download a report").click()
    print(f"  report: {time.perf_counter() - began:.1f} s")


def measure(browser: Browser, path: Path, corpus: Corpus) -> None:
    with ScriptedLlm() as llm:
        home = Household(path, llm.url)
        with home.serving("--only", "http") as api:

            def link() -> str:
                return home.run("console", "--url", api.base_url).stdout.strip()

            facts = len(home.json("facts", "--all"))
            print(f"  {facts:,} facts")
            for avatar in ("hidden", "shown"):
                first_load(browser, link(), avatar)
            with browser.new_page() as page:
                page.add_init_script("localStorage.avatar = 'hidden'")
                page.goto(link())
                lists(page, list(dict.fromkeys(q["question"] for q in corpus.questions[:100])))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--sizes", type=int, nargs="+", default=[1000, 100_000])
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="keep the homes for next time")
    chosen = parser.parse_args()
    locomo = read_locomo(chosen.folder)
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        flags = ["--enable-unsafe-swiftshader", "--disable-background-networking"]
        chromium = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)
        for size in chosen.sizes:
            print(f"{size:,} messages", flush=True)
            if not (path := (chosen.keep or Path(scratch)) / str(size)).exists():
                build(path, locomo, size)
            measure(chromium, path, locomo)
