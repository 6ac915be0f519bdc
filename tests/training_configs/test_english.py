from pathlib import Path

import tiny

from coref_plugin._util.jsonnet import evaluate
from coref_plugin.archive.contents import Stored
from coref_plugin.archive.unpacking import locate, unpacked


def config(stage, monkeypatch):
    for name in "GUM", "LITBANK", "TNE", "GAP", "WINOBIAS":
        monkeypatch.setenv(f"{name}_ROOT", name)
    monkeypatch.setenv("SOURCE_ARCHIVE", "stage1.tar.gz")
    return evaluate(Path(tiny.ROOT, f"training_configs/english/{stage}.jsonnet"))


def test_the_bundled_model_is_that_of_its_config(monkeypatch):
    wanted = config("stage3", monkeypatch)
    del wanted["model"]["source_archive"], wanted["model"]["slim"]
    with unpacked("english") as folder:
        stored = Stored(folder).config
    assert all(stored[key] == wanted[key] for key in ("model", "data_loader", "trainer"))
    assert locate("english").stat().st_size < 40e6


def test_the_first_stage_sees_no_litbank(monkeypatch):
    assert "LITBANK" not in str(config("stage1", monkeypatch)["train_data_path"])
