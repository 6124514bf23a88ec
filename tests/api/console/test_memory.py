from playwright.async_api import expect

from hexflow.memory.paging import memory_page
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
    await page.get_by_label("About").select_option(label="Ann")
    await expect(entries.last).to_contain_text("replaced by “works at the library”")
    await page.get_by_role("button", name="Edit").press("Enter")
    await page.keyboard.type("I work at the museum.\n")
    await expect(entries.first).to_contain_text("works at the museum")
    assert await page.locator("main").evaluate("(main) => main.scrollWidth") <= 390

    await page.get_by_role("searchbox").fill("marmalade")
    await page.keyboard.press("Enter")
    found = entries.filter(has_text="The locker word is marmalade.")
    await found.get_by_role("button", name="Pin").click()
    await expect(found).to_contain_text("pinned")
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


async def test_pages_give_each_memory_once_and_need_no_scan_or_sort(hex, monkeypatch):
    said = [message(f"note {n}", addressed=False, on=f"2026-01-0{n % 2 + 1}") for n in range(100)]
    await hex.submit(*said)
    await hex.engine.settle()
    store, rows, asked = hex.engine.store, hex.engine.store.rows, []
    monkeypatch.setattr(store, "rows", lambda *query: asked.append(query) or rows(*query))

    first = memory_page(store, None, pinned=False)
    second = memory_page(store, first["next"], pinned=False)

    assert second["next"] is None
    ids = [entry["id"] for entry in first["entries"] + second["entries"]]
    assert sorted(ids) == sorted(event.id for event in said)
    query, values = next(query for query in asked if "(at, number) <" in query[0])
    plan = [row[-1] for row in rows(f"EXPLAIN QUERY PLAN {query}", values)]
    assert plan[0].startswith("SEARCH memories USING INDEX memories_by_time")
    assert not any("ORDER BY" in step for step in plan)
