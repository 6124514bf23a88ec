"""Makes this version's home, backup and recording, for every later version to open.

uv run python -m tests.contracts.stored

Ann, Bo, Cy and all that they say are invented, and the home's key guards nothing else.
"""

import json
import os
import sys
import tempfile
import zipfile
from pathlib import Path

from hexflow import __version__
from hexflow.schemas.topics import DURABLE_TOPICS
from tests.fakes.llm_server import ScriptedLlm
from tests.harness import Household, eventually

RELEASES = Path(__file__).with_name("releases")
QUESTIONS = [
    "state",
    "facts --all",
    "memories -n 100",
    "memories --pinned",
    "skills list",
    "household list",
    "reminders",
    "characters list",
    "chats list",
]
_HISTORY = """id,time,conversation,user,text
1,2026-03-02T18:00:00+01:00,den,Bo,I adopted a dog yesterday!
2,2026-03-02T18:01:00+01:00,den,Ann,I love doom metal. Ça déchire 🎸
3,2026-03-02T18:02:00+01:00,den,Bo,My locker code is zanzibar.
"""


def live_in(home, folder):
    home.path.mkdir()
    (home.path / "config.toml").write_text('[owner]\nname = "Sam"\n\n[backup]\ndaily = false\n')
    home.chat("I work at the bakery.", "I work at the library now.", "I feel so lonely there.")
    home.chat(
        "Remind me in 3000 days to water the cactus.", "My sister is called Lena.", "Pin that."
    )
    home.chat("My cat is called Miso.", user="Ann")
    (folder / "den.csv").write_text(_HISTORY, "utf-8")
    home.run("import", folder / "den.csv")
    home.run("forget", "zanzibar", "--yes")
    (folder / "shout.py").write_text("def run(text: str) -> str:\n    return text.upper()\n")
    home.run("skills", "propose", folder / "shout.py")
    home.run("skills", "approve", "shout", "--yes")
    home.run("characters", "new", "Cook", "You are a ship's cook.")
    home.run("chat", "--character", "cook", input="I am allergic to sesame.\n")
    home.run("chat", "--story", "--chat", "The old mill", input="*I light the lantern*\n")
    (folder / "lease.txt").write_text("The rent is 900 a month.\n")
    home.run("chat", "--chat", "Flat", "--attach", folder / "lease.txt", input="How much is it?\n")
    with home.serving() as api:
        last = home.events("replies")[-1]["id"]
        take = api.post(f"/api/replies/{last}/retry", json={"id": "1"}).json()["id"]
        eventually(lambda: any(reply["id"] == take for reply in home.events("replies")))
        api.process.terminate()
        api.process.wait()
    home.run("household", "add", "Cy")


def make(release, folder, llm):
    home = Household(folder / "home", llm.url)
    live_in(home, folder)
    shown = {question: home.json(*question.split()) for question in QUESTIONS}
    shown |= {f"topics dump {t.name}": home.events(t.name) for t in DURABLE_TOPICS}
    release.mkdir(parents=True)
    (release / "shown.json").write_text(json.dumps(shown) + "\n")
    home.run("export", release / "recording.jsonl")
    home.run("backup", folder / "home.hexbackup")
    with zipfile.ZipFile(release / "home.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for path in sorted((*home.path.rglob("*"), home.path, folder / "home.hexbackup")):
            archive.write(path, path.relative_to(folder))


if __name__ == "__main__":
    if (RELEASES / __version__).exists():
        sys.exit(f"{__version__} has its files already, and a released version's never change.")
    os.environ["PYTHON_KEYRING_BACKEND"] = "keyring.backends.fail.Keyring"
    with tempfile.TemporaryDirectory() as scratch, ScriptedLlm() as server:
        make(RELEASES / __version__, Path(scratch), server)
