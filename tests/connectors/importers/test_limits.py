import io
import json
import re
import tracemalloc
import zipfile

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from hexflow.connectors.importers import files
from hexflow.connectors.importers.json_cursor import JsonCursor

HEADER = "time,user,text\n"


def record(text, extra="0"):
    return f'{{"time": "2025-03-14", "user": "Ann", "text": "{text}", "extra": {extra}}}'


def as_lines(*records):
    return "\n" + "\n".join(records)


def as_list(*records):
    return "[\n" + ",\n".join(records) + "\n]"


def nested(depth):
    return "[" * depth + "]" * depth


@pytest.mark.parametrize("layout", [as_lines, as_list])
@pytest.mark.parametrize(
    ("extra", "cause"),
    [
        (json.dumps('"]}' * 400_000), "1 MB"),
        (json.dumps("茶" * 400_000, ensure_ascii=False), "1 MB"),
        (nested(100), "100 deep"),
        (nested(20_000), "100 deep"),
        ("9" * 5000, "digits"),
        ("oops", "not valid JSON"),
    ],
    ids=["large", "large in bytes", "deep", "very deep", "digits", "broken"],
)
def test_a_record_past_a_limit_harms_only_itself(imported, save, layout, extra, cause):
    result = imported(save(layout(record("one", nested(99)), record("x", extra), record("two"))))

    assert result.texts == ["one", "two"]
    assert list(result.bad) == [3]
    assert cause in result.bad[3]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("[" * 3_000_000, "100 deep"),
        ('{"a":' * 5000 + "1" + "}" * 5000, "100 deep"),
        (record("x" * 2_000_000), "1 MB"),
    ],
    ids=["open brackets", "deep object", "one record"],
)
def test_a_file_that_is_all_past_a_limit_is_refused(imported, save, content, cause):
    assert cause in imported(save(content)).error


def test_a_document_that_is_cut_short_gives_what_it_has(imported, save):
    result = imported(save(as_list(record("one"), record("two"))[:-30]))

    assert result.texts == ["one"]
    assert "cut short" in result.bad[3]


def test_a_table_whose_every_line_opens_a_quote_is_not_read_once_for_each(imported, save):
    result = imported(save(HEADER + 'a","b\n' * 5000))

    assert "left out with it" in list(result.bad.values())[-1]


@pytest.mark.parametrize(
    "around",
    [
        (f"{HEADER}2025-03-14,Ann,", "\n2025-03-14,Ann,after\n"),
        ('{"text": "', f'"}}\n{record("after")}\n'),
        ('{"messages": [{"text": "', f'"}}, {record("after")}]}}'),
    ],
    ids=["table", "json lines", "document"],
)
def test_a_huge_line_is_never_held(imported, save, around):
    path = save(("x" * 40_000_000).join(around))

    tracemalloc.start()
    result = imported(path)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()

    assert result.texts == ["after"]
    assert "1 MB" in "".join(result.bad.values())
    assert peak < 12_000_000


class Trickle(io.StringIO):
    def read(self, size=-1):
        return super().read(min(size, 3))


@seed(1)
@settings(max_examples=100, deadline=None, database=None)
@given(
    st.recursive(
        st.none() | st.integers() | st.text('"\\[]{},\né'),
        lambda inner: st.lists(inner) | st.dictionaries(st.text('"\\}'), inner),
        max_leaves=8,
    )
)
def test_skipping_ends_where_the_value_does_however_it_is_read(value):
    text = json.dumps([value, "after"], indent=1).replace("\n", "\r\n")
    cursor = JsonCursor(Trickle(text, newline=""))
    items = cursor.items()

    next(items)
    cursor.skip()
    next(items)

    assert (cursor.line, cursor.value()) == (text.count("\n"), "after")


def zipped(content, method=zipfile.ZIP_DEFLATED):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", method) as archive:
        archive.writestr("chat.csv", content)
    return packed.getvalue()


def test_a_zip_that_swells_is_refused_unread(imported, save):
    result = imported(save(zipped(f"{HEADER}2025-03-14,Ann,hi" + "\n" * 40_000_000)))

    assert "250 times its own size" in result.error
    assert result.events == []


@pytest.mark.parametrize(
    "damage", [{6: 0xFF}, {9: 0x08, 46: 0xFF}, {46: 0}], ids=["version", "name", "no name"]
)
def test_a_zip_with_a_damaged_directory_is_refused(imported, save, damage):
    content = bytearray(zipped(f"{HEADER}2025-03-14,Ann,hi"))
    for place, byte in damage.items():
        content[content.index(b"PK\1\2") + place] = byte

    assert re.search("damaged|no export", imported(save(bytes(content))).error)


def test_a_bad_value_is_quoted_on_one_line(imported, save):
    result = imported(save(f'{HEADER}"at\nnoon",Ann,hi'))

    assert result.bad[2].startswith('"at noon" is not a time')


def test_a_zip_past_the_absolute_limit_is_refused(imported, save, monkeypatch):
    monkeypatch.setattr(files, "LARGEST_UNPACKED", 10)

    assert "The limit is" in imported(save(zipped(f"{HEADER}2025-03-14,Ann,hi"))).error


def test_a_zip_that_cannot_be_read_says_why(imported, save):
    content = f"{HEADER}2025-03-14,Ann,hello"
    stored = zipped(content, zipfile.ZIP_STORED)

    assert imported(save(stored)).texts == ["hello"]
    assert "damaged" in imported(save(stored[:-30])).error
    assert "damaged" in imported(save(stored.replace(b"hello", b"jello"))).error
    assert "unusual method" in imported(save(zipped(content, zipfile.ZIP_BZIP2))).error


def test_a_folder_passes_over_what_is_no_export_unless_that_is_all(imported, save, tmp_path):
    save({"theme": "dark"}, "folder/settings.json")
    assert "holds no export" in imported(tmp_path / "folder").error

    save(f"{HEADER}2025-03-14,Ann,hi", "folder/inner/CHAT.CSV")
    result = imported(tmp_path / "folder")
    assert (result.texts, result.error) == (["hi"], None)
