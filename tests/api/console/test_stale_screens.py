"""What the console still holds after something changed: erased words go, and unsaved work stays."""

from playwright.async_api import expect

from tests.harness import message

expect.set_options(timeout=60_000)
STORED = "JSON.stringify(sessionStorage)"


async def forget(served, words):
    (plan,) = await served.call("plan_erasure", text=words, user=None)
    await served.call("erase", erasure=plan["erasure"])


async def test_an_erasure_takes_its_words_from_an_answer_and_from_search_results(served, page):
    await served.hear("I have a cat named Marmalade.")
    box = page.get_by_label("Message", exact=True)
    await box.fill("/facts ")
    await box.press("Enter")
    await expect(page.get_by_role("log")).to_contain_text("has a cat named Marmalade")
    await page.get_by_label("Search the chats").fill("cat")
    await expect(page.locator(".chat-list")).to_contain_text("Marmalade")

    await forget(served, "Marmalade")

    await expect(page.locator("main")).not_to_contain_text("Marmalade")


async def test_a_forgotten_message_leaves_the_context_of_its_neighbour(served, page):
    await served.hear("The locker word is marmalade.")
    await served.hear("It rained all day.")
    await page.goto("/#/memory")
    await page.get_by_role("link", name="Messages").click()
    rain, word = page.get_by_role("listitem").first, page.get_by_role("listitem").last
    await rain.get_by_role("button", name="Context").click()
    await expect(rain).to_contain_text("marmalade")

    await word.get_by_role("button", name="Forget").click()
    await page.get_by_role("button", name="Forget for good").click()

    await page.get_by_text("Forgotten:").wait_for()
    await expect(page.locator("main")).not_to_contain_text("marmalade")


async def test_earlier_pages_outlast_a_new_opening(served, page):
    old = (message(f"old {n}.", on=f"2020-01-01T10:{n:02}", addressed=False) for n in range(60))
    await served.submit(*old)
    await served.engine.settle()
    await page.reload()
    await page.get_by_role("button", name="Earlier messages").click()
    log = page.get_by_role("log")
    await expect(log).to_contain_text("old 0.")

    await forget(served, "old 59.")

    await expect(log).not_to_contain_text("old 59.")
    assert "old 0." in await log.text_content()


async def test_a_removed_character_leaves_no_draft_in_the_tab(served, page):
    (luna,) = await served.call("character_new", name="Luna", description="A keeper.")
    await page.get_by_label("Message", exact=True).fill("For Hex")
    await page.goto(f"/#/chat/private/{luna['id']}:owner")
    await page.get_by_placeholder("Write to Luna").fill("For Luna")
    await page.goto(f"/#/characters/{luna['id']}")
    await page.get_by_label("persona, as YAML").fill("name: Luna # unsaved")
    assert (await page.evaluate(STORED)).count("Luna") == 2

    await page.goto("/#/characters")
    page.on("dialog", lambda dialog: dialog.accept())
    await page.get_by_role("button", name="Remove Luna").click()

    await page.get_by_text("Luna is gone.").wait_for()
    stored = await page.evaluate(STORED)
    assert "For Hex" in stored
    assert "Luna" not in stored


async def test_add_an_avatar_leads_to_the_body_of_the_character_in_the_chat(served, page):
    (luna,) = await served.call("character_new", name="Luna Grey", description="A keeper.")
    await page.goto(f"/#/chat/private/{luna['id']}:owner")
    await page.get_by_placeholder("Write to Luna").wait_for()

    await page.get_by_role("button", name="This chat").click()
    await page.get_by_role("button", name="Add an avatar").click()

    chosen = page.get_by_role("region", name="Her body").get_by_label("Character")
    await expect(chosen).to_have_value("Luna Grey")


async def test_an_edit_that_was_typed_away_again_is_no_draft(page):
    await page.goto("/#/characters/-")
    editor = page.get_by_label("persona, as YAML")
    await editor.press("x")
    await page.get_by_text("not saved", exact=True).wait_for()

    await editor.press("Backspace")

    assert "persona-draft" not in await page.evaluate(STORED)


async def test_unsaved_settings_outlast_a_visit_to_another_page(page):
    await page.goto("/#/settings")
    name = page.get_by_role("region", name="All settings").get_by_role("textbox").first
    await name.fill("Robin")

    await page.get_by_role("link", name="Skills").click()
    await page.get_by_text("Her skills").wait_for()
    await page.get_by_role("link", name="Settings").click()

    await expect(name).to_have_value("Robin")
