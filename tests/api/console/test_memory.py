import time

from playwright.async_api import expect

from hexflow.background.summaries import due_summaries
from hexflow.schemas.event import Event
from hexflow.schemas.learned import Summary
from tests.harness import message

expect.set_options(timeout=60_000)


async def test_memories_are_found_pinned_edited_and_forgotten_on_a_phone(served, page):
    await page.set_viewport_size({"width": 390, "height": 760})
    await page.get_by_role("button", name="Menu").click()
    await page.get_by_role("link", name="Memory").click()
    await page.get_by_text("She remembers nothing yet").wait_for()
    await served.hear("I work at the bakery.", user="Ann", on="2026-03-02")
    await served.hear("I work at the library now.", user="Ann", on="2026-06-15")
    await served.hear("The locker word is marmalade.")
    entries, dialog = page.get_by_role("listitem"), page.get_by_role("dialog")

    await page.get_by_role("link", name="Facts").click()
    await page.get_by_label("Person").select_option(label="Ann")
    await expect(entries.last).to_contain_text("replaced by “works at the library”")
    await page.get_by_role("button", name="Edit").press("Enter")
    await page.keyboard.type("I work at the museum.\n")
    await expect(entries.first).to_contain_text("works at the museum")
    assert await page.locator("main").evaluate("(main) => main.scrollWidth") <= 390

    await entries.last.get_by_role("button", name="Source").click()
    await expect(entries.last).to_contain_text("Ann I work at the library now.")
    await page.get_by_role("link", name="Messages").click()
    await page.get_by_label("To", exact=True).fill("2026-03-02")
    await expect(entries).to_have_count(1)
    await page.get_by_label("To", exact=True).fill("")
    await page.get_by_label("Person").select_option(label="Everyone")

    await page.get_by_role("searchbox").fill("marmalade")
    await page.keyboard.press("Enter")
    found = entries.filter(has_text="The locker word is marmalade.")
    await found.get_by_role("button", name="Pin").click()
    await expect(found).to_contain_text("pinned")
    await page.get_by_role("searchbox").fill("")
    await page.get_by_role("link", name="Pinned").click()
    await expect(entries).to_have_count(1)

    forget = page.get_by_role("button", name="Forget", exact=True)
    await forget.click()
    await expect(dialog).to_contain_text("marmalade")
    await page.keyboard.press("Escape")
    await expect(dialog).to_have_count(0)
    await forget.click()
    await page.get_by_role("button", name="Forget for good").click()
    await page.get_by_text("Nothing is pinned").wait_for()
    assert not any("marmalade" in event.data.text for event in served.events("messages"))


async def test_pages_and_searches_give_each_memory_once(hex):
    said = [message(f"note {n}", addressed=False, on=f"2026-01-0{n % 2 + 1}") for n in range(100)]
    await hex.submit(*said)
    # Each vector that is made between two pages would change the ranking.
    await hex.settle()

    for name, given in (("memory_page", {"pinned": False}), ("memory_search", {"query": "note"})):
        (first,) = await hex.call(name, **given)
        (second,) = await hex.call(name, **given, before=first["next"])

        assert second["next"] is None
        ids = [entry["id"] for entry in first["entries"] + second["entries"]]
        assert sorted(ids) == sorted(event.id for event in said)


async def test_a_search_gives_only_what_fits_the_query_and_the_filters(hex):
    (luna,) = await hex.call("character_new", name="Luna")
    hers = f"private/{luna['id']}:owner"
    await hex.hear("I practise the violin every evening.", user="Ann", on="2026-03-02")
    await hex.hear("My violin needs new strings.", on="2026-05-02")
    await hex.hear("The violin was a gift.", conversation=hers, audience=hers, on="2026-06-02")
    await hex.hear("The boiler is leaking again.", on="2026-07-02")

    async def months(query, **only):
        (page,) = await hex.call("memory_search", query=query, only={"kind": "message", **only})
        return sorted(int(entry["time"][5:7]) for entry in page["entries"])

    assert await months("violin") == await months("violni") == [3, 5, 6]
    assert await months("instrument", person="name:Ann") == [3]
    assert await months("xqzvb wkrtp") == await months("asdfgh") == await months("?!") == []
    assert await months("violin", person="name:Ann") == await months("Ann") == [3]
    assert await months("violin", character="luna") == [6]
    assert await months("violin", character="Hex", since="2026-05-02", until="2026-06-02") == [5]


async def test_a_removed_summary_leaves_its_messages_and_is_not_written_again(hex):
    await hex.restart(memory={"summaries": False})
    said = [await hex.hear(f"The pond froze, day {n}.", on="2026-01-01") for n in range(12)]
    store, last = hex.engine.store, said[-1]
    (due,) = due_summaries(store, time.time())
    place = {"conversation": last.key, "audience": last.data.audience, "accounts": ("owner",)}
    summary = Summary(**place, level="episode", since=said[0].time, text="A cold spell.")
    await hex.submit(Event("summary", last.time, last.key, summary, due.ids))

    (plan,) = await hex.call("plan_forgetting", id="summary", is_fact=False)
    sources = await hex.call("memory_surroundings", id="summary")
    await hex.call("erase", erasure=plan["erasure"])

    assert (plan["summary"], [line["id"] for line in sources]) == ("1 summary", list(due.ids))
    assert (hex.events("summaries"), len(hex.events("messages"))) == ([], 12)
    assert due_summaries(store, time.time()) == []


async def test_a_search_from_a_later_page_starts_at_its_own_first(served, page):
    await served.submit(*(message(f"Marmalade number {n}.", addressed=False) for n in range(55)))
    await served.settle()
    await page.goto("/#/memory")
    await page.get_by_role("button", name="Older").click()
    await page.get_by_role("searchbox").fill("marmalade")
    await page.keyboard.press("Enter")

    await expect(page.get_by_role("button", name="More matches")).to_be_visible()
    await expect(page.get_by_role("button", name="Better matches")).to_have_count(0)


async def test_an_entry_names_its_character(served, page):
    await served.call("character_new", name="Luna Moth", description="You are a moth.")
    await served.call("chat_send", id="1", text="I like lamps.", character="Luna Moth")
    await served.settle()

    await page.get_by_role("link", name="Memory").click()

    await expect(page.get_by_role("listitem").first).to_contain_text("in private with Luna Moth")
