"""On a Ray cluster of this machine, which listens on the loopback address alone."""

import json
import os
import signal
import threading
import time

import pytest

from coref_plugin import CorefError, formats, predict_files
from coref_plugin.inference.corpus import shards

STORY = "Mira sold her bike. Ivo bought it. " * 5


@pytest.fixture
def corpus(tmp_path, monkeypatch):
    monkeypatch.setattr(shards, "SHARD_CHARACTERS", 400)
    lines = [json.dumps({"id": f"d{n}", "text": STORY}) for n in range(36)]
    (tmp_path / "in.jsonl").write_text("\n".join([*lines[:7], "{damaged", *lines[7:]]))
    return tmp_path / "in.jsonl"


def kill_an_actor_at_work(folder, killed):
    import ray

    while not list(folder.glob("part-*")):
        time.sleep(0.005)
    actors = ray._private.state.actors().values()
    pid = next(
        each["Pid"] for each in actors if "MapWorker" in each["ActorClassName"] and each["Pid"]
    )
    os.kill(pid, signal.SIGKILL)
    killed.append(len(list(folder.glob("part-*"))))


@pytest.mark.slow
def test_shards_equal_one_process_though_a_worker_is_killed(corpus, tmp_path, fixture_archive):
    predict_files(corpus, tmp_path / "one.jsonl", model=fixture_archive, quiet=True)
    folder, killed = tmp_path / "shards", []
    threading.Thread(target=kill_an_actor_at_work, args=(folder, killed), daemon=True).start()
    done = predict_files(corpus, folder, model=fixture_archive, ray="local", quiet=True)
    parts = sorted(folder.glob("part-*"))
    assert killed[0] < len(parts) == 12 and (folder / "_SUCCESS").exists()
    assert "".join(part.read_text() for part in parts) == (tmp_path / "one.jsonl").read_text()
    assert done.written == 36 and len(done.skipped) == 1
    assert len(list(formats.read(folder))) == 36


def test_a_tables_rows_stay_with_their_documents(tmp_path):
    (tmp_path / "a.csv").write_text("n,body\n" + "".join(f"{n},Text.\n" for n in range(2500)))
    found = list(shards._shards([str(tmp_path / "a.csv")], {"text_column": "body"}, 1))
    assert len(found) > 1
    for shard in found:
        ids = [row["n"] for rows in shard.rows for row in rows.records()]
        assert ids == [document.id for document in shard.documents]


def test_a_folder_that_holds_anything_else_is_refused(corpus, tmp_path, fixture_archive):
    (tmp_path / "out").mkdir()
    (tmp_path / "out/notes.txt").touch()
    for folder, cause in (tmp_path / "out", "something else"), (tmp_path, "apart from"):
        with pytest.raises(CorefError, match=cause):
            predict_files(corpus, folder, model=fixture_archive, ray="local")
