from datetime import UTC, datetime

from hexflow.analytics.upkeep import proposals

NOW = datetime(2026, 12, 1, tzinfo=UTC)


async def current(hex):
    return sorted(fact["text"] for fact in (await hex.engine.state())["facts"])


async def test_each_kind_is_proposed_and_changes_nothing_until_it_is_accepted(hex):
    for day, text in enumerate(
        [
            "I am 31 years old.",
            "I love steak.",
            "I'm a vegetarian.",
            "I like hiking.",
            "My hobby is hiking.",
            "I work at the library.",
        ],
        start=1,
    ):
        await hex.hear(text, on=f"2025-03-{day:02}")
    before = await current(hex)

    found = list(proposals(hex.engine.store, NOW))
    assert await current(hex) == before
    await hex.submit(*(event for proposal in found for event in proposal.events))

    assert sorted(each.kind for each in found) == ["contradiction", "duplicate", "stale"]
    assert await current(hex) == sorted(set(before) - {each.fact for each in found})
    assert len(await current(hex)) == 3 and not list(proposals(hex.engine.store, NOW))


async def test_a_repeat_that_only_another_audience_knows_is_left(hex):
    await hex.hear("I like hiking.", room="cave", on="2026-03-01")
    await hex.hear("My hobby is hiking.", on="2026-03-02")

    assert not list(proposals(hex.engine.store, NOW))
