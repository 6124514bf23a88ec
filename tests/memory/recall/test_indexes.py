"""What the built-in index and Milvus must both do."""

import shutil
import sys
from contextlib import closing

import numpy as np
import pytest
from pydantic import ValidationError

from hexflow.home.settings import RecallSettings
from hexflow.language.words import digest
from tests.memory.recall.archive import FILLER, Archive

# It shares no word with the query, and is too old to be a candidate for being recent.
STORM = "Thunder and lightning kept us awake."
QUERY = "stormy weather"


@pytest.fixture(params=["builtin", "milvus"])
def index(request):
    return request.param


@pytest.fixture
def crowded(tmp_path, index):
    with closing(Archive(tmp_path, index=index)) as archive:
        archive.storm = archive.hear(STORM)
        archive.hear(*FILLER)
        archive.embed()
        yield archive


def test_meaning_finds_what_keywords_cannot_and_does_after_a_restart(crowded, index):
    assert crowded.found(QUERY, k=1) == [STORM]

    crowded.reopen(index=index)
    crowded.embed()

    assert (crowded.found(QUERY, k=1), crowded.sink.condition) == ([STORM], "ok")


def test_nearer_memories_out_of_scope_do_not_hide_the_one_in_it(crowded):
    crowded.hear(*["Stormy weather!"] * 300, user="Bob")
    crowded.embed()

    assert crowded.found(QUERY, k=1, scope=crowded.scope("Ann")) == [STORM]


def test_an_erased_memory_is_gone_at_once_and_then_from_the_index(crowded):
    vector = crowded.recall.meaning.model.for_queries.embed([STORM])[0]
    pool = np.arange(1, len(FILLER) + 2)

    def nearest():
        crowded.embed()
        crowded.recall.warm()
        return crowded.recall.index.nearest(vector, pool, 1).tolist()

    assert nearest() == [1]

    crowded.erase(crowded.storm)

    assert STORM not in crowded.found("thunder lightning", k=500)
    assert nearest() != [1]


def test_a_rebuilt_store_does_not_meet_the_old_ones_numbers(crowded, index):
    crowded.close()
    for file in crowded.folder.glob("*.db*"):
        if file.is_file():
            file.unlink()
    crowded.reopen(index=index)

    crowded.hear(*FILLER[:20])
    crowded.hear(STORM)
    crowded.hear(*FILLER[20:])
    crowded.embed()

    assert crowded.found(QUERY, k=1) == [STORM]


@pytest.mark.parametrize("index", ["milvus"])
def test_a_deleted_milvus_is_filled_again_from_the_store(crowded):
    crowded.close()
    shutil.rmtree(crowded.folder / "milvus.db")

    crowded.reopen(index="milvus")
    crowded.embed()

    assert crowded.found(QUERY, k=1) == [STORM]


def test_a_milvus_server_gets_only_ids_and_vectors_and_may_go_down(archive, tmp_path):
    from milvus_lite.adapter.grpc.server import start_server_in_thread

    server, data, port = start_server_in_thread(str(tmp_path / "server"), host="127.0.0.1")
    with closing(data):
        archive.reopen(index="milvus", milvus_url=f"http://127.0.0.1:{port}")
        archive.hear(STORM)
        archive.hear(*FILLER)
        archive.embed()
        assert archive.found(QUERY, k=1) == [STORM]
        (name,) = data.list_collections()
        assert [field.name for field in data.get_collection(name).schema.fields] == ["id", "vector"]
        server.stop(grace=0).wait()

    assert archive.found("thunder", k=1) == archive.found("lightning", k=1) == [STORM]
    assert archive.lines == [
        f"Milvus at http://127.0.0.1:{port} does not answer. Recall goes on by keyword."
    ]


def test_without_the_extra_the_line_says_how_to_install_it(archive, monkeypatch):
    monkeypatch.setitem(sys.modules, "pymilvus", None)
    archive.reopen(index="milvus")
    archive.hear(STORM)
    archive.embed()

    assert archive.found("thunder") == [STORM]
    assert "uv sync --extra milvus" in archive.sink.condition


def test_a_milvus_on_another_machine_is_refused():
    with pytest.raises(ValidationError, match="tunnel"):
        RecallSettings(milvus_url="http://milvus.example:19530")


def test_erased_words_and_vectors_are_gone_from_the_decrypted_pages(archive):
    # Enough alike words that some begin a page of the keyword index.
    secrets = [f"secret{number:04}" for number in range(3000)]
    archive.hear("The heron stays.")
    ids = archive.hear(*(" ".join(secrets[start::10]) for start in range(10)))
    archive.embed()
    ((vector,),) = archive.store.rows("SELECT vector FROM vectors WHERE number = 2")
    traces = [b"secret", vector[:32], *(digest(word)[-7:].encode() for word in secrets[:50])]
    before = archive.pages()
    assert all(trace in before for trace in traces)

    archive.erase(ids)

    after = archive.pages()
    assert b"heron" in after
    assert [trace for trace in traces if trace in after] == []


def test_in_a_large_pool_the_shortlist_holds_the_nearest(archive, monkeypatch):
    monkeypatch.setattr("hexflow.memory.recall.vectors._EXACT_UP_TO", 10)
    archive.hear(STORM)
    archive.hear(*FILLER)
    archive.embed()
    archive.recall.warm()
    (vector,) = archive.recall.meaning.model.for_queries.embed(["a night of thunder"])

    assert archive.recall.index.nearest(vector, np.arange(1, len(FILLER) + 2), 1).tolist() == [1]
