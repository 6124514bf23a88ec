import re
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt

from hexflow.home.config import setting_names
from scripts.references import DOCS, references

ROOT = DOCS.parent
PAGES = sorted([*ROOT.glob("*.md"), *DOCS.glob("*.md")])
MARKDOWN = MarkdownIt("commonmark").enable("table")


def tokens(page):
    return MARKDOWN.parse(page.read_text("utf-8"))


def links(page):
    inline = [child for token in tokens(page) for child in token.children or ()]
    return [link for token in inline if (link := token.attrs.get("href") or token.attrs.get("src"))]


def anchors(page):
    """As GitHub makes them from the headings."""
    found = tokens(page)
    titles = [found[n + 1].content for n, token in enumerate(found) if token.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def broken_links(page):
    for link in links(page):
        address = urlsplit(link)
        if address.scheme:
            continue
        target = page.parent / unquote(address.path) if address.path else page
        if not target.exists() or (address.fragment and address.fragment not in anchors(target)):
            yield link


def test_the_reference_pages_are_current():
    pages = references()
    written = {name: (DOCS / name).read_text("utf-8") for name in pages}

    assert written == pages, "run `uv run scripts/references.py`"


def test_every_setting_is_documented():
    page = (DOCS / "settings.md").read_text("utf-8")

    assert [name for name in setting_names() if f"`{name}`" not in page] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_relative_link_and_anchor_resolves(page):
    assert list(broken_links(page)) == []


def test_a_missing_file_and_a_missing_anchor_are_found(tmp_path):
    page = tmp_path / "page.md"
    page.write_text("# The owner's PIN\n[a](#the-owners-pin) [b](page.md#pin) ![c](gone.png)")

    assert list(broken_links(page)) == ["page.md#pin", "gone.png"]


def test_the_readme_leads_to_every_page():
    linked = {ROOT / urlsplit(link).path for link in links(ROOT / "README.md")}

    assert set(DOCS.glob("*.md")) - linked == set()


def test_every_page_that_the_source_names_exists():
    sources = [*ROOT.glob("hexflow/**/*.py"), *ROOT.glob("frontend/src/**/*.ts")]
    named = {
        Path(name)
        for source in sources
        for name in re.findall(r"docs/[\w-]+\.md", source.read_text("utf-8"))
    }

    assert named
    assert [name for name in named if not (ROOT / name).exists()] == []
