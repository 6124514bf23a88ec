"""Talks to the real product as several invented people, and prints the transcript and the scores.

    uv run python -m benchmarks.conversation [tuning|kept-aside|all] [--only NAME...] [--live N]

`HEXFLOW_LLM__MODEL` and `HEXFLOW_LLM__BASE_URL` choose another model or a server. Never tune on
the lives that are kept aside. The baseline is the same model and persona with the chat alone.
"""

import argparse
import asyncio
import statistics
import sys
import textwrap

from benchmarks.conversation.judging import KINDS, commonest_phrase, fault_in
from benchmarks.conversation.lives import Turn, read_lives
from benchmarks.conversation.watching import watched, whole_text
from hexflow.reply.speech import speech_in

RIGHT, RIGHT_OF_A_KIND, MOST_WORDS, MOST_WORN, REUSED = 0.87, 0.75, 35, 0.2, 0.85


async def talk(engine, life, chosen):
    """Each turn with her answer and its fault."""
    turns = [turn for turn in life.turns if not chosen.kinds or turn.kind in chosen.kinds]
    imported = max(0, len(life.past) - chosen.live)
    turns = [*(Turn("chat", text) for _, text in life.past[imported:]), *turns]
    await engine.hex.submit(*life.history()[:imported])
    await engine.hex.settle()
    # As the terminal does, while the person types their first line.
    await engine.hex.engine.answerer.warm(life.message(0, "").key, None)
    rows = []
    for number, turn in enumerate(turns):
        got = await engine.ask(life.message(number, turn.say))
        rows.append((turn, got, fault := fault_in(turn, got.text, life.now())))
        if chosen.notes:
            print(textwrap.indent(got.last_turn.removesuffix(turn.say), "    "), end="")
        print(f"{life.user}> {turn.say}\nHex> {got.text}")
        print(
            f"    [{turn.kind}, {got.first_token:.1f} s{fault and f', WRONG: {fault}'}]", flush=True
        )
    return rows


async def bare(engine, life):
    persona = engine.hex.engine.persona.current()
    chat, faults = list(persona.opening()), []
    for seed, turn in enumerate(life.turns):
        chat.append({"role": "user", "content": turn.say})
        options = {
            "conversation": "bare",
            "max_tokens": 300,
            "seed": seed,
            "tags": persona.emotions,
        }
        written = await whole_text(engine.bare_stream(chat, **options))
        chat.append({"role": "assistant", "content": written})
        text = speech_in(written, name=persona.name, finished=True).text
        faults.append((turn, None, fault_in(turn, text, life.now())))
    return faults


def right(rows, kinds):
    faults = [fault for turn, _, fault in rows if turn.kind in kinds]
    return faults.count(""), len(faults)


def report_accuracy(rows, baseline):
    """Small talk has no right answer, so it counts for her manner alone."""
    groups = KINDS | {f"  {kind}": (kind,) for kind in KINDS["told"]}
    groups["all"] = tuple(kind for kinds in KINDS.values() for kind in kinds)
    met = True
    for name, kinds in groups.items():
        good, count = right(rows, kinds)
        beside = f"; the baseline {right(baseline, kinds)[0]}" if baseline else ""
        print(f"{name:<12}{good} of {count} right{beside}")
        met &= good >= count * (RIGHT if name == "all" else RIGHT_OF_A_KIND)
    allergies = [fault for turn, _, fault in rows if turn.allergy]
    print(f"Warned of an allergy in {allergies.count('')} of {len(allergies)}")
    return met and not any(allergies)


def report_manner(label, rows):
    small_talk = [got.text for turn, got, _ in rows if turn.kind == "chat"] or [""]
    length = statistics.mean(len(text.split()) for text in small_talk)
    phrase, share = commonest_phrase([got.text for _, got, _ in rows])
    asking = sum("?" in text for text in small_talk)
    faulty = sum(bool(fault) for turn, _, fault in rows if turn.kind == "chat")
    print(
        f"{label}: {length:.0f} words in small talk; she asks back in {asking} of "
        f'{len(small_talk)}, and is at fault in {faulty}; "{phrase}" is in {share:.0%} of replies'
    )
    return length < MOST_WORDS and share <= MOST_WORN


def report_speed(talks):
    later = [got for rows in talks for _, got, _ in rows[1:] if got.last_turn]
    reused = statistics.mean(1 - got.new_characters / len(got.prompt) for got in later)
    print(f"Of each prompt, {reused:.0%} is reused")
    for label, recalls in (("with recall", True), ("without", False)):
        if times := sorted(got.first_token for got in later if got.recalls is recalls):
            median, slow = statistics.median(times), times[len(times) * 9 // 10]
            print(f"First token {label}: median {median:.1f} s, p90 {slow:.1f} s, of {len(times)}")
    return reused >= REUSED


async def main(chosen):
    lives = read_lives(chosen.part, chosen.only)
    if not lives:
        sys.exit(f"No life in {chosen.part} has that name.")
    async with watched() as engine:
        print((await engine.hex.engine.llm.info()).name)
        talks = []
        for life in lives:
            print(f"\n## {life.id}")
            talks.append(await talk(engine, life, chosen))
        baseline = [row for life in lives * chosen.baseline for row in await bare(engine, life)]
    rows = [row for each in talks for row in each]
    print()
    met = [report_accuracy(rows, baseline), report_manner("All turns", rows), report_speed(talks)]
    for start in range(0, len(talks[0]), 50) if chosen.live else ():
        report_manner(f"From turn {start + 1}", talks[0][start : start + 50])
    return all(met)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "part", nargs="?", default="tuning", choices=["tuning", "kept-aside", "all"]
    )
    parser.add_argument("--only", nargs="+", default=[], metavar="NAME", help="these lives")
    parser.add_argument("--kinds", nargs="+", default=[], metavar="KIND", help="these turns")
    parser.add_argument(
        "--live", type=int, default=0, metavar="N", help="first talk through the last N of the past"
    )
    parser.add_argument("--notes", action="store_true", help="print her note on each turn")
    parser.add_argument("--baseline", action=argparse.BooleanOptionalAction, default=True)
    sys.exit(not asyncio.run(main(parser.parse_args())))
