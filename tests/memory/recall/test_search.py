from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from hexflow.memory.recall.cross_encoder import load_cross_encoder
from tests.memory.recall.archive import FILLER


def test_a_memory_is_found_by_keyword_before_it_has_a_vector(archive):
    archive.hear(*FILLER[:30])
    archive.search("anything")
    archive.hear("My locker word is marmalade.")

    assert archive.found("marmalade", k=1) == ["My locker word is marmalade."]


def test_it_gives_its_best_k_even_when_nothing_matches(archive):
    assert archive.found("zebra") == []
    archive.hear(*FILLER[:12])

    assert [len(archive.found("zebra", k=k)) for k in (0, 1, 10, 500)] == [0, 1, 10, 12]


@pytest.mark.parametrize(
    ("query", "text"),
    [
        ("绿茶", "我周末喜欢喝绿茶"),
        ("茶", "我周末喜欢喝绿茶"),
        ("ラーメン", "昨日ラーメンを食べた"),
        ("고양이", "우리 고양이는 귀엽다"),
        ("zurich", "Grüße aus Zürich"),
        ("🐈", "look 🐈"),
    ],
)
def test_short_words_of_any_script_are_found(archive, query, text):
    archive.hear(
        "我明天去北京开会", "绿色的草地很好看", text, "今日は雨です", "오늘 날씨 좋다", "look"
    )
    archive.embed()

    assert archive.found(query, k=1) == [text]


@pytest.mark.parametrize("query", ["torunament", "tournment", "tournamment", "tournamint"])
def test_a_typo_is_forgiven_without_a_vector(archive, query):
    archive.hear("won the tournament", *FILLER[:20])

    assert archive.found(query, k=1) == ["won the tournament"]


@pytest.mark.parametrize(
    "query",
    [
        "",
        " ",
        "\0",
        '"',
        "cat OR",
        "NEAR(a b) * ^-: {x}",
        "\ud800",
        "the",
        "x" * 32_000,
        "茶绿" * 16_000,
        " ".join(f"w{n}" for n in range(5000)),
        "in 2099 99 years ago 0.0.00",
    ],
    ids=range(12),
)
def test_any_query_is_harmless(archive, query):
    archive.hear("the cat sat", "a dog\0ran", "", "?" * 32_000)
    archive.embed()

    assert len(archive.found(query)) == 4
    assert len(archive.relevant(query)) <= 2


def test_any_text_can_be_kept_and_asked(archive):
    archive.embed()

    @settings(
        max_examples=25, derandomize=True, deadline=None, suppress_health_check=[*HealthCheck]
    )
    @given(st.text(), st.text())
    def check(said, asked):
        ids = archive.hear(said, user=asked)
        assert archive.found(asked) == [said]
        archive.relevant(asked, user=asked)
        archive.erase(ids)

    check()


def test_an_answer_is_found_by_the_question_before_it(archive):
    archive.hear(("Bob", "Where did you park the van?"), "Behind the old mill.", room="r")
    for other in ("Behind the times.", "Near the old church.", "Under the bridge."):
        archive.hear(other, room="r")
    archive.embed()

    assert "Behind the old mill." in archive.found("Where did Ann park the van?", k=2)


def test_the_person_named_is_preferred(archive):
    for user in ("Ann", "Bob", "Cyd"):
        archive.hear("I keep bees.", user=user, room="r")

    best = [archive.search(f"What does {user} keep?")[0].user for user in ("Ann", "Bob")]

    assert best == ["Ann", "Bob"]


def test_what_others_say_of_a_person_counts_in_a_group(archive):
    archive.hear("Bob bought a canoe", user="Ann", room="r")
    archive.hear("Zed bought a canoe", user="Cyd", room="r")
    archive.hear("morning", user="Bob", room="r")

    assert archive.found("What did Bob buy?", k=1) == ["Bob bought a canoe"]


def test_the_period_named_is_preferred(archive):
    for day in ("2026-03-10", "2026-06-10", "2026-09-01"):
        archive.hear("I baked a cake.", on=day)

    assert archive.search("What did I bake in June?")[0].time.month == 6


def test_the_newer_and_then_the_more_important_wins_a_tie(archive):
    (old,) = archive.hear("The gate code is 4411.", on="2026-01-01")
    (new,) = archive.hear("The gate code is 4411.", on="2026-09-01")
    assert [hit.id for hit in archive.search("gate code")] == [new, old]

    with archive.store.database.write() as db:
        db.execute("UPDATE memories SET importance = 1 WHERE id = ?", (old,))

    assert [hit.id for hit in archive.search("gate code")] == [old, new]


def test_kind_and_conversation_narrow_a_search(archive):
    archive.hear("I live in Leeds.", room="one", facts=True)
    archive.hear("Leeds is rainy.", room="two")

    assert archive.found("Leeds", kind="fact") == ["lives in Leeds"]
    assert archive.found("Leeds", kind="message", conversation="one") == ["I live in Leeds."]
    assert archive.found("Leeds", conversation="three") == []


def test_what_was_said_in_private_is_found_only_there(archive):
    archive.hear("My locker word is marmalade.", facts=True)
    archive.hear("The locker room is shut.", room="r")
    archive.embed()

    def knows(**who):
        return any("marmalade" in t for t in archive.found("locker", scope=archive.scope(**who)))

    assert [knows(), knows(room="r"), knows(user="Bob")] == [True, False, False]


def test_a_memory_out_of_scope_does_not_even_move_a_score(archive):
    archive.hear(("Ann", "Up on the roof."), room="r", on="2026-01-01")
    archive.embed()
    before = archive.search("Where is the treasure?", scope=archive.scope())

    archive.hear(("Bob", "Where is the treasure?"), room="r", on="2026-01-01")
    archive.embed()

    assert archive.search("Where is the treasure?", scope=archive.scope()) == before


def test_a_fact_said_many_times_is_one_hit(archive):
    for _ in range(70):
        archive.hear("I love ramen.", facts=True)
    archive.hear("I live in Leeds.", facts=True)

    assert archive.found("ramen", kind="fact", k=2) == ["likes ramen", "lives in Leeds"]


def test_a_past_fact_says_so_and_comes_after_the_current_one(archive):
    archive.hear("I work at the bakery.", on="2026-03-02", facts=True)
    archive.hear("I work at the library now.", on="2026-06-15", facts=True)

    assert archive.found("work", kind="fact") == [
        "works at the library",
        "no longer true since 2026-06-15: works at the bakery; now works at the library",
    ]


def test_a_private_change_does_not_show_in_a_rooms_facts(archive):
    archive.hear("I work at the bakery.", room="r", facts=True)
    archive.hear("I work at the library now.", facts=True)

    in_the_room = archive.found("work", kind="fact", scope=archive.scope(room="r"))

    assert in_the_room == ["works at the bakery"]


def test_erasing_a_change_makes_the_old_fact_current_again(archive):
    archive.hear("I work at the bakery.", facts=True)
    change = archive.hear("I work at the library now.", facts=True)
    archive.search("work", kind="fact")

    archive.erase(change)

    assert archive.found("work", kind="fact") == ["works at the bakery"]


def test_facts_do_not_crowd_out_their_own_messages(archive):
    said = ["I love green tea.", "I love black tea.", "I love mint tea."]
    for text in said:
        archive.hear(text, facts=True)
    archive.embed()

    assert sorted(archive.found("likes tea", k=3)) == sorted(said)
    assert len(archive.found("likes tea")) == 6


def test_searches_run_beside_writes_and_erasures(archive):
    archive.hear("The lighthouse keeper waved.")
    archive.embed()

    with ThreadPoolExecutor(3) as pool:
        searches = [pool.submit(archive.found, "lighthouse", k=1) for _ in range(60)]
        for text in FILLER[:20]:
            archive.erase(archive.hear(text, text)[:1])

    assert {search.result()[0] for search in searches} == {"The lighthouse keeper waved."}


def test_the_reranker_puts_the_answer_before_a_text_on_the_same_subject(archive):
    answer = "Berlin has 3.5 million inhabitants."
    archive.hear(answer)
    archive.hear("People love Berlin.")
    assert archive.found("How many people live in Berlin?", k=1) != [answer]

    archive.reopen(rerank=True)

    assert archive.found("How many people live in Berlin?", k=1) == [answer]


def test_the_cross_encoder_gives_the_score_on_its_model_card():
    passage = "Berlin is well known for its museums."

    score = load_cross_encoder(print).score("How many people live in Berlin?", passage)

    assert score == pytest.approx(-4.320078, abs=0.01)
