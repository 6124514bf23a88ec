from contextlib import ExitStack, closing, suppress

import pytest
import sqlcipher3

from hexflow.errors import StorageError
from hexflow.home.database import (
    Damaged,
    Database,
    Format,
    NewerFormat,
    Undecryptable,
    release_page_caches,
)

KEY = bytes(32)
FIRST = "CREATE TABLE notes (text TEXT);\nINSERT INTO notes VALUES ('marmalade');\n"
SECOND = "ALTER TABLE notes ADD COLUMN stars INTEGER DEFAULT 3;\n"


def opened(path, *migrations, key=KEY):
    return closing(Database(path, key, Format(migrations, durable=True, when_damaged="Mend it.")))


def notes(path, *migrations):
    with opened(path, *migrations) as database, database.read() as db:
        return db.execute("SELECT * FROM notes").fetchall()


def test_an_older_file_is_migrated(tmp_path):
    assert notes(tmp_path / "db", FIRST) == [("marmalade",)]
    assert notes(tmp_path / "db", FIRST, SECOND) == [("marmalade", 3)]


def test_a_failed_migration_leaves_the_old_format_whole(tmp_path):
    notes(tmp_path / "db", FIRST)

    with pytest.raises(StorageError):
        notes(tmp_path / "db", FIRST, SECOND + "INSERT INTO nowhere VALUES (1);\n")

    assert notes(tmp_path / "db", FIRST) == [("marmalade",)]


@pytest.mark.parametrize(("key", "refusal"), [(KEY, NewerFormat), (b"x" * 32, Undecryptable)])
def test_a_newer_format_or_a_wrong_key_is_refused_untouched(tmp_path, key, refusal):
    notes(tmp_path / "db", FIRST, SECOND)
    before = (tmp_path / "db").read_bytes()

    with pytest.raises(refusal):
        opened(tmp_path / "db", FIRST, key=key)

    assert (tmp_path / "db").read_bytes() == before
    assert b"marmalade" not in before


def test_the_check_finds_a_damaged_page(tmp_path):
    notes(tmp_path / "db", FIRST)
    with (tmp_path / "db").open("r+b") as file:
        file.seek(5000)
        file.write(b"rust")

    with opened(tmp_path / "db", FIRST) as database, pytest.raises(Damaged, match="Mend it"):
        database.check()


def test_a_full_disk_is_named_and_the_write_is_undone(tmp_path):
    with (
        opened(tmp_path / "db", FIRST) as database,
        pytest.raises(StorageError, match="is full"),
        database.write() as db,
    ):
        db.execute("PRAGMA max_page_count = 3")
        db.execute("DELETE FROM notes")
        db.execute("INSERT INTO notes VALUES (zeroblob(100000))")

    assert notes(tmp_path / "db", FIRST) == [("marmalade",)]


def test_page_caches_can_be_released_beside_a_reader_and_a_closed_file(tmp_path):
    with opened(tmp_path / "closed", FIRST) as closed, closed.read():
        pass
    with opened(tmp_path / "db", FIRST) as database:
        with database.read() as busy, database.read() as idle:
            pass
        with database.read() as busy:
            rows = busy.execute("SELECT text FROM notes")
            release_page_caches()
            assert rows.fetchall() == [("marmalade",)]
            with database.read() as again:
                assert again is idle


def test_the_readers_of_a_rush_are_closed_afterwards(tmp_path):
    with opened(tmp_path / "db", FIRST) as database:
        with ExitStack() as rush:
            readers = [rush.enter_context(database.read()) for _ in range(10)]
        release_page_caches()

        def is_open(reader):
            with suppress(sqlcipher3.ProgrammingError):
                return reader.execute("SELECT 1").fetchone()

        assert len([*filter(is_open, readers)]) == 4
