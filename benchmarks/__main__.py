"""Runs the benchmarks one after another, each beside its baseline. All of them take some hours.

uv run python -m benchmarks DATA [NAME...] [--mem0 PYTHON] [--pipecat PYTHON]

DATA holds the public sets, in folders named locomo, goemotions, speech, noise, hands and head.
The peers need environments of their own. Each benchmark also runs alone, with more options.
"""

import argparse
import subprocess
import sys
import time
from pathlib import Path


def benchmarks(data: Path, mem0: str | None, pipecat: str | None) -> dict[str, list[object]]:
    """The arguments of each, by its module's name."""
    locomo = data / "locomo"
    return {
        "reply": [],
        "scale": [locomo, "--real"],
        "log": [],
        "imports": [],
        "hops": [],
        "workers": [],
        "crowd": [],
        "crashes": [],
        "endurance": ["soak", "--video", data / "head" / "head_nodding.mp4"],
        "recall": [locomo, *(["--mem0", mem0] if mem0 else [])],
        "recall_scale": [locomo, "--facts"],
        "recall_shortlist": [locomo],
        "facts": [],
        "conversation": ["kept-aside"],
        "conversation.locomo": [locomo],
        "emotion": [data / "goemotions"],
        "crisis": [],
        "inner": ["cost", locomo],
        "hearing": [data],
        "voice": [],
        "voice_overhead": [data, *(["--pipecat", pipecat] if pipecat else [])],
        "sight": [data],
        "screen": [],
        "senses": [data / "head" / "head_nodding.mp4"],
        "tools": [],
        "skills": [],
        "console": [locomo],
        "analytics": [],
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("names", nargs="*", metavar="NAME", help="default: all")
    parser.add_argument("--mem0", metavar="PYTHON", help="the Python of mem0's environment")
    parser.add_argument("--pipecat", metavar="PYTHON", help="the Python of Pipecat's environment")
    chosen = parser.parse_args()
    known = benchmarks(chosen.data, chosen.mem0, chosen.pipecat)
    if not chosen.data.is_dir():
        parser.error(f"{chosen.data} is not a folder.")
    if unknown := set(chosen.names) - set(known):
        parser.error(f"There is no {', '.join(sorted(unknown))}. Choose from {', '.join(known)}.")
    failed = []
    for name in chosen.names or known:
        print(f"\n## {name}", flush=True)
        began = time.monotonic()
        command = [sys.executable, "-m", f"benchmarks.{name}", *map(str, known[name])]
        if subprocess.run(command, check=False).returncode:
            failed.append(name)
        print(f"({time.monotonic() - began:.0f} s)", flush=True)
    if failed:
        sys.exit(f"Failed: {', '.join(failed)}.")


if __name__ == "__main__":
    main()
