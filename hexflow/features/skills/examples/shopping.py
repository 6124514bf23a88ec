"""Keeps a shopping list: give it an item to add, "clear", or nothing to read it."""

COMMAND = True


def run(text: str) -> str:
    item, items = text.strip()[:60], store_get("items", [])
    if item.lower() == "clear":
        items = []
    elif item and item not in items:
        if len(items) == 50:
            return "The list is full. Buy something, then clear it."
        items.append(item)
    if item:
        store_set("items", items)
    return "To buy: " + ", ".join(items) if items else "The list is empty."


def test_it_keeps_items_until_cleared() -> None:
    run("milk")
    assert run("eggs") == "To buy: milk, eggs"
    assert run("clear") == "The list is empty."
