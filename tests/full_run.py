"""Uses a home in every way that needs no service outside, for a tracer to watch.

python -m tests.full_run FOLDER LLM_URL
"""

import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tests import callers
from tests.fakes.discord_server import OWNER, DiscordServer, direct
from tests.harness import Household, eventually


def talk(home, api, discord, folder):
    assert home.chat("My cat is called Miso.")
    discord.wait_for(lambda: discord.connected, timeout=120)
    discord.say(OWNER, direct(OWNER), "Hello")
    discord.wait_for(lambda: discord.shown(direct(OWNER)), timeout=120)
    chat = {"model": "hex", "messages": [{"role": "user", "content": "I like plums."}]}
    api.post("/v1/chat/completions", json=chat).raise_for_status()
    for page in ("/", "/avatar", "/healthz", "/metrics", "/api/recall?q=cat"):
        api.get(page).raise_for_status()
    assert "Miso" in api.post("/api/console/memory_page", json={"pinned": False}).text
    (folder / "old.csv").write_text("time,user,text\n2020-01-02T10:00:00Z,Ann,I keep bees.\n")
    home.run("import", folder / "old.csv")
    assert "bees" in home.run("recall", "bees").stdout
    home.run("forget", "bees", "--yes")
    home.run("backup")
    home.run("analytics", "report", folder / "report.html")
    home.run("analytics", "export", folder / "archive")


def sense(home, address):
    jpegs = callers.pictures(callers.VIDEO, 10)
    eventually(lambda: callers.film(address, jpegs) or home.events("perception"), timeout=120)
    assert callers.call(address, "Bo", callers.question())
    assert "print" in home.run("sense", "screen", "--read").stdout


def main(folder, llm_url):
    home = Household(folder / "home", llm_url)
    with DiscordServer() as discord:
        home.env |= discord.environment()
        with home.serving() as api:
            home.run("senses", "on", "camera", "--elsewhere")
            with ThreadPoolExecutor() as pool:
                sensing = pool.submit(sense, home, api.base_url.netloc.decode())
                talk(home, api, discord, folder)
                sensing.result()
            home.run("analytics", "check", "--docs", folder / "checks")
            # Some libraries report only as they close.
            api.process.terminate()
            assert api.process.wait(60) == 0


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2])
