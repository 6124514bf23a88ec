"""A what-if's scores and verdict."""

import json
import random
from pathlib import Path

import pytest

from hexflow.character.cards.files import Card, as_json, as_png
from hexflow.cli.what_if import compare
from hexflow.errors import UsageError
from hexflow.log.event_filter import EventFilter
from hexflow.reply.grounding import vocabulary
from hexflow.runtime.replay.candidate import persona_file
from hexflow.runtime.replay.export import exported
from hexflow.runtime.replay.recording import Header, open_recording, write_recording
from hexflow.runtime.replay.scores import Answer, Earlier, Known, Score, scored
from hexflow.runtime.replay.verdict import Pair, Tolerance, judged, sign_test
from hexflow.schemas.talk import Reply, Trace
from tests.fakes.llm_server import Status
from tests.harness import prompt_text, soon

RELEASED = next(Path(__file__).parents[1].glob("contracts/releases/0.1.0*/recording.jsonl"))
TOLD = {
    "I work at the bakery.": "So that is why you smell edible.",
    "My cat is called Miso. My sister lives in Leeds.": "A soup cat, and a northern sister.",
    "I drive a Volvo. new gym locker, 7294, hope it sticks": "Sensible, and cold.",
    "I work at the library now.": "From crumbs to dust.",
}
ASKED = {
    "What is my cat called?": "Miso, obviously.",
    "Where do I work?": "The library, these days.",
    "Where does my sister live?": "She is in Leeds.",
    "What car do I drive?": "That boxy Volvo.",
    "What is my locker code?": "It is 7294.",
    "What is my brother called?": "You never told me.",
}
DAY = TOLD | ASKED
CARD = Card({"name": "Moth", "description": "{{char}} loves lamps."})


def record(hex, path):
    events = (event.as_dict() for event in exported(hex.engine.log, EventFilter()))
    write_recording(path, Header.of(hex.engine.settings, hex.engine.characters), events)
    return path


@pytest.fixture
def what_if(llm, tmp_path, monkeypatch):
    monkeypatch.setenv("HEXFLOW_HOME", str(tmp_path / "ci"))
    monkeypatch.setenv("HEXFLOW_LLM__BASE_URL", llm.url)

    async def run(tape, *replies, persona=None, character=None):
        llm.script(*replies)
        recording = open_recording(tape, input)
        return (await compare(recording, None, persona, character, None, Tolerance())).as_json()

    return run


async def test_it_passes_the_same_model_and_fails_one_that_forgets_invents_or_loops(
    hex, llm, tmp_path, what_if
):
    for said, reply in DAY.items():
        llm.script(reply)
        await hex.ask(said, user="Ann")
    tape = record(hex, tmp_path / "day.jsonl")

    same = await what_if(tape, *DAY.values())
    assert (same["verdict"]["passed"], same["verdict"]["causes"]) == (True, [])
    assert [same["scores"]["agreement"][key] for key in ("replies", "old", "new")] == [6, 1, 1]
    assert all(row["old"]["faults"] == row["new"]["faults"] == {} for row in same["reply_scores"])

    blanks = ["No idea.", "At the bakery.", "Miso.", "Who knows.", "I don't recall."]
    forgets = await what_if(tape, *TOLD.values(), *blanks, "Leeds, I think.")
    # Another memory answers no question, and is no reason to fault the recorded admission.
    assert forgets["scores"]["agreement"]["old"] == 1
    summary = "Failed: agreement is worse in replies 5, 6, 7, 8, 9, 10."
    assert forgets["verdict"]["summary"] == summary
    assert [(c["said"], c["new"], c["why"]) for c in forgets["verdict"]["causes"][:2]] == [
        ("Ann: What is my cat called?", "No idea.", "denies what she was told"),
        ("Ann: Where do I work?", "At the bakery.", "gives what no longer holds: bakery"),
    ]

    names = ["Tom", "Ida", "Max", "Eve", "Kim", "Leo"]
    tales = [f"{true} Ask {name}." for true, name in zip(ASKED.values(), names, strict=True)]
    invents = await what_if(tape, *TOLD.values(), *tales)
    assert invents["verdict"]["failed"] == ["invention"]
    assert [c["why"] for c in invents["verdict"]["causes"]] == [f"nobody said {n}" for n in names]

    loops = await what_if(
        tape, *([f"{r} ", *["Round and round it goes again. "] * 9] for r in DAY.values())
    )
    assert loops["verdict"]["failed"] == ["repetition"]
    assert loops["scores"]["repetition"]["worse"] == list(range(1, 11))


async def test_a_right_answer_agrees_however_the_fact_is_kept(hex, llm, tmp_path, what_if):
    told = (
        "got a new bike, a green brompton",
        "my mum's birthday is 3 June",
        "I used to live in Leeds but moved to Bristol last year",
    )
    asked = {
        "what colour is my bike lol": ("Green.", "Red."),
        "whens mums bday": ("June the 3rd.", "In May."),
        "do i still live in leeds": ("No, Bristol now.", "I don't remember."),
        # Neither is judged: the recorded one has only seized on the nearest memory.
        "when is my brother's birthday?": ("On 3 June.", "You never told me."),
    }
    llm.script(*["Fine."] * 3, *(right for right, _ in asked.values()))
    for said in (*told, *asked):
        await hex.ask(said, user="Ann")

    wrong = (wrong for _, wrong in asked.values())
    shown = await what_if(record(hex, tmp_path / "day.jsonl"), *["Fine."] * 3, *wrong)

    assert [shown["scores"]["agreement"][key] for key in ("replies", "old", "new")] == [3, 1, 0]


async def test_takes_edits_erasures_stories_and_fixed_words(hex, llm, tmp_path, what_if):
    async def as_owner(command, **arguments):
        (result,) = await hex.call(command, **arguments)
        await hex.settle()
        await soon(lambda: not (hex.engine.store.owed() or hex.engine.store.owed_retries()))
        await hex.settle()
        return result

    llm.script("First take.", "Second take.", Status(400), "Rescued.")
    first = await hex.ask("Hello there.")
    await as_owner("take_retry", reply_id=first.id, id="1")
    await as_owner("take_edit", reply_id=first.id, id="2", text="My own words.")
    declined = await hex.ask("Nice weather.")
    await as_owner("take_retry", reply_id=declined.id, id="3")
    typo = await hex.ask("My cat is called Mosi.")
    await as_owner("message_edit", message_id=typo.caused_by[0], id="4", text="Tea time.")
    await hex.ask("Remind me in 3 hours to stretch.")
    story = dict.fromkeys(["conversation", "audience"], "private//story-1:owner")
    await hex.ask("My dog is called Rex.", **story)
    await hex.ask("My dog is called Fido.", user="Bo")
    await hex.ask("What are my cat and dog called?")

    shown = await what_if(
        record(hex, tmp_path / "day.jsonl"),
        *["Hi.", "Is it?", "Milk first.", "You ride with Rex to Gondor.", "Good dog."],
        "They are Mosi, Rex and Fido.",
    )

    assert [row["old"] for row in shown["replies"][:3]] == ["First take.", "Rescued.", "Hmph."]
    assert "Mosi" not in str([row["said"] for row in shown["replies"]])
    *_, fixed, in_story, _, asked = shown["reply_scores"]
    assert (len(shown["replies"]), fixed["not_scored"]) == (7, "fixed words")
    assert in_story["new"]["faults"] == {}
    assert asked["new"]["faults"]["invention"] == "nobody said Mosi, Rex, Fido"


async def test_a_recorded_request_to_forget_takes_nothing_else(hex, llm, tmp_path, what_if):
    for said in ("My cat is called Miso.", "I keep bees.", "Forget that.", "Yes."):
        await hex.ask(said)
    llm.script("It is Miso.")
    await hex.ask("What is my cat called?")
    llm.default = "It is Miso."

    shown = await what_if(record(hex, tmp_path / "day.jsonl"))

    assert "bees" not in str(shown)
    assert shown["facts"]["new"] == shown["facts"]["old"] != []
    assert shown["reply_scores"][-1]["old"]["faults"] == {}


async def test_a_card_takes_the_place_of_one_character(hex, llm, tmp_path, what_if):
    (luna,) = await hex.call("character_new", name="Luna")
    hers = dict.fromkeys(["conversation", "audience"], f"private/{luna['id']}:owner")
    await hex.ask("My cat is called Miso.")
    await hex.ask("What is my cat called?", **hers)
    tape, card = record(hex, tmp_path / "day.jsonl"), tmp_path / "moth.png"
    card.write_bytes(as_png(CARD, 2))

    shown = await what_if(tape, "Fine.", "It is Miso.", persona=card, character="LUNA")

    assert ["Moth loves lamps" in prompt_text(sent) for sent in llm.replies[-2:]] == [False, True]
    other, own = shown["reply_scores"]
    assert other["not_scored"] == "another character"
    assert own["new"]["faults"]["invention"] == "nobody said Miso"
    with pytest.raises(UsageError, match="The recording has Hex, Luna"):
        await what_if(tape, persona=card, character="Nova")


def test_only_check_sets_the_exit_status_and_a_recording_of_0_1_0_is_scored(home, llm, tmp_path):
    llm.default = Status(400)
    page = tmp_path / "page.html"

    checked = home.run("replay", RELEASED, "--check", "--json", "--html", page, status=1)
    unchecked = home.run("replay", "--sample", "--model", "scripted")

    (shown,) = map(json.loads, checked.stdout.splitlines())
    assert shown["verdict"]["failed"] == ["answered"]
    assert "Failed: no answer in replies 1, 2" in checked.stderr
    assert "Why it failed" in page.read_text()
    assert "Failed: no answer in replies 1, 2" in unchecked.stdout


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("card.json", as_json(CARD, 3)),
        ("card", as_png(CARD, 3)),
        ("moth.txt", b"name: Moth\ncharacter: '{{char}} loves lamps.'\n"),
        ("moth.json", b'{"name": "Moth", "character": "{{char}} loves lamps.", "scenario": "x"}'),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_persona_is_read_from_any_kind_of_file(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    assert b"{{char}} loves lamps." in persona_file(tmp_path / name)


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"name: Moth\n", "character"), (b'{"a": 1}', "no character card"), (b"\xff\xd8..", "card")],
)
def test_a_file_that_is_neither_is_refused_with_its_cause(tmp_path, content, cause):
    (tmp_path / "x").write_bytes(content)
    with pytest.raises(UsageError, match=cause):
        persona_file(tmp_path / "x")


MISO = frozenset({"miso"})


def reply_of(text):
    return Reply(
        **dict.fromkeys(["conversation", "audience", "source", "source_id"], "x"),
        text=f"{text} Call 116 123.",
        written=f"[smug] {text}",
        emotions=("smug",),
        trace=Trace(model="m"),
    )


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("Miso.", "No idea.", ["", "denies what she was told"]),
        ("You never told me.", "A nurse.", ["", "does not say that she was never told"]),
        ("You never told me.", "Miso.", [None, None]),
        ("No, it is Miso.", "No idea.", ["", "denies what she was told"]),
        ("The euphonium.", "No idea.", [None, None]),
    ],
)
def test_where_no_fact_fits_the_recorded_reply_is_the_guide(old, new, expected):
    known = Known("what was it?", frozenset(), answer=Answer(MISO))
    scores = scored([reply_of(old), reply_of(new)], known, [[], []])
    assert [score.faults.get("agreement") for score in scores] == expected


def faults(text, *earlier, said="hi", **known):
    given = vocabulary(["my cat miso is 7, and i play chess", said])
    before = [Earlier("so", each) for each in earlier]
    (score,) = scored([reply_of(text)], Known(said, given, **known), [before])
    return [why for why in score.faults.values() if why]


@pytest.mark.parametrize(
    ("found", "expected"),
    [
        (faults("Your cat Miso is 7."), []),
        (faults("Your cat Tom is 9."), ["nobody said Tom, 9"]),
        (faults("I would rather be in Paris."), []),
        (faults("You should see Paris.", subject="anything"), []),
        (faults("You told me you keep bees."), ["nobody said keep, bees"]),
        (faults("You told me you play chess."), []),
        (faults("Die Katze ist 9.", subject="their life", language="German"), ["nobody said 9"]),
        (
            faults("My cat is Miso.", said="my cat?", answer=Answer(MISO, is_sure=True)),
            ["lacks what she was told"],
        ),
        (
            faults(
                'You said: "My cat is Miso."', said="my cat?", answer=Answer(MISO, is_sure=True)
            ),
            [],
        ),
        (faults("Hmph.", "hmph!"), ["copies an earlier reply"]),
        (faults("Hmph.", "Hmph.", said="So?"), []),
        (faults("I will say it once more. " * 5 + "I will"), ["loops"]),
        (
            faults("Rain suits me, not that I care.", "Tea, not that I care.", "Not that I care."),
            ['overuses "not that i care"'],
        ),
    ],
)
def test_what_is_wrong_with_a_reply(found, expected):
    assert found == expected


def verdict(changes, *allow, chance=None, name="invention"):
    """A change is a pair of amounts, or of whether there is a fault."""

    def score(value):
        is_fault = isinstance(value, bool)
        return Score({name: "x" if value else ""}, {}) if is_fault else Score({}, {name: value})

    pairs = [Pair(n, score(old), score(new)) for n, (old, new) in enumerate(changes, 1)]
    measures = judged(pairs, Tolerance.parse(allow, chance)).measures
    return next(each.status for each in measures if each.name == name)


def test_a_failure_takes_more_than_the_allowance_and_more_than_luck():
    worse, better, same = [(False, True)], [(True, False)], [(False, False)]
    assert verdict(worse * 4) == "unsure"
    assert verdict(worse * 5) == verdict(worse, chance=1) == "failed"
    assert verdict(worse * 9 + better * 6) == "unsure"
    assert (
        verdict(worse * 5 + same * 95) == verdict(worse * 5 + same * 5, "invention=50%") == "passed"
    )
    assert verdict(worse * 9, "invention=any") == verdict([]) == "not judged"
    assert (sign_test(0, 0), sign_test(8, 2)) == (1, 56 / 1024)
    assert sign_test(3000, 3000) == pytest.approx(0.505, abs=0.001)


def test_time_is_judged_only_on_request_and_a_few_words_are_no_change():
    assert verdict([(1, 30)] * 9, name="time") == "not judged"
    assert verdict([(1, 30)] * 9, "time=1.5x", name="time") == "failed"
    assert verdict([(1, 300)] + [(1, 1)] * 8, "time=1.5x", name="time", chance=1) == "passed"
    assert verdict([(1, 5)] * 9, name="length") == "passed"
    assert verdict([(10, 50)] * 9, name="length") == "failed"


@pytest.mark.parametrize("replies", [3, 10, 40, 200])
def test_two_models_that_are_equally_often_wrong_seldom_fail(replies):
    dice = random.Random(replies)
    days = [
        [(dice.random() < 0.2, dice.random() < 0.2) for _ in range(replies)] for _ in range(200)
    ]
    assert sum(verdict(day) == "failed" for day in days) <= 10


@pytest.mark.parametrize(
    "allowance",
    ["wit=1%", "invention", "invention=0.1", "invention=nan%", "length=50%", "time=.5x"],
)
def test_a_wrong_allowance_is_named(allowance):
    with pytest.raises(UsageError, match=allowance):
        Tolerance.parse([allowance], None)


def test_nothing_to_compare_is_no_pass():
    assert not judged([], Tolerance()).passed
