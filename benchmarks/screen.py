"""How often the activity in a window is told rightly, beside a search for keywords.

    python -m benchmarks.screen [WINDOWS.tsv] [--misses]

The file has the columns activity, app and title. The default one is model-labelled, and the rules
were developed on it. A window on the skip list counts as "other", as it does in use.
"""

import argparse
import csv
import tempfile
from pathlib import Path

from hexflow.connectors.screen.private import is_private
from hexflow.features.vision.screen.activity import Activities
from hexflow.home.folder import Home
from hexflow.schemas.sight import Capture

KEYWORDS = {
    "away": "lock screensaver login",
    "video": "youtube netflix twitch vlc mpv player video",
    "chat": "discord slack telegram whatsapp teams signal messages chat mail",
    "coding": "code studio terminal pycharm idea vim git powershell",
    "writing": "word writer docs notes notepad obsidian notion pages",
    "gaming": "steam game minecraft fortnite league",
    "browsing": "chrome firefox safari edge brave opera",
}


def by_keywords(app, title):
    text = f"{app} {title}".lower()
    found = (name for name, words in KEYWORDS.items() if any(w in text for w in words.split()))
    return next(found, "other")


def by_hexflow(activities, app, title):
    window = {"withheld": True} if is_private(app, title) else {"app": app, "title": title}
    return activities.of(Capture(line="", number=0, **window)).value


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("file", nargs="?", default=Path(__file__).with_name("screen_windows.tsv"))
    parser.add_argument("--misses", action="store_true", help="list the windows told wrongly")
    options = parser.parse_args()
    with Path(options.file).open(encoding="utf-8-sig", newline="") as file:
        table = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE, restval="")
        rows = list(table)
    if not (rows and {"activity", "app", "title"} <= set(rows[0])):
        parser.error("the file needs the header activity, app, title, and a row")
    with tempfile.TemporaryDirectory() as folder:
        activities = Activities(Home.at(Path(folder)), print)
        for row in rows:
            row["hexflow"] = by_hexflow(activities, row["app"], row["title"])
            row["keywords"] = by_keywords(row["app"], row["title"])
    print(f"{'':10}{'windows':>8}{'hexflow':>9}{'keywords':>9}")
    for name in [*sorted({row["activity"] for row in rows}), "all"]:
        some = [row for row in rows if name in ("all", row["activity"])]
        shares = (
            sum(row[way] == row["activity"] for row in some) / len(some)
            for way in ("hexflow", "keywords")
        )
        print(f"{name:10}{len(some):8}" + "".join(f"{share:9.1%}" for share in shares))
    for row in rows if options.misses else ():
        if row["hexflow"] != row["activity"]:
            print("{activity}, not {hexflow}: {app}\t{title}".format(**row))


if __name__ == "__main__":
    main()
