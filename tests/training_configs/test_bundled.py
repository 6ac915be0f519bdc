from pathlib import Path

import pytest
import tiny

from coref_plugin._util.jsonnet import evaluate
from coref_plugin.archive.contents import Stored
from coref_plugin.archive.unpacking import locate, unpacked


def config(stage, monkeypatch):
    for name in "GUM", "LITBANK", "TNE", "GAP", "WINOBIAS", "SILVER", "LANGUAGES":
        monkeypatch.setenv(f"{name}_ROOT", name)
    monkeypatch.setenv("SOURCE_ARCHIVE", "stage1.tar.gz")
    monkeypatch.setenv("TEACHER_ARCHIVE", "teacher.tar.gz")
    return evaluate(Path(tiny.ROOT, f"training_configs/{stage}.jsonnet"))


@pytest.mark.parametrize(
    "name, stage, limit",
    [
        ("english", "english/stage5", 40e6),
        ("english-small", "english/small_stage6", 25e6),
        ("multilingual", "multilingual/stage3", 40e6),
    ],
)
def test_a_bundled_model_is_that_of_its_config(name, stage, limit, monkeypatch):
    wanted = config(stage, monkeypatch)
    for key in "source_archive", "slim":
        wanted["model"].pop(key, None)
    with unpacked(name) as folder:
        stored = Stored(folder).config
    assert all(stored[key] == wanted[key] for key in ("model", "data_loader", "trainer"))
    assert locate(name).stat().st_size < limit


@pytest.mark.parametrize("name", ["shallow", "pruned", "refitted"])
def test_a_faster_model_is_english_but_for_its_encoder_and_dropout(name, monkeypatch):
    faster, english = (config(f"english/{n}", monkeypatch)["model"] for n in (name, "stage5"))
    changed = {key for key in faster if faster[key] != english.get(key)}
    assert changed == {"source_archive", "encoder", "context"}


def test_the_pruned_small_model_has_the_head_of_its_source(monkeypatch):
    new, source = (config(f"english/small_{n}", monkeypatch)["model"] for n in ("stage4", "stage3"))
    changed = {key for key in new if new[key] != source.get(key)}
    assert changed == {"source_parts", "encoder", "context", "eviction"}
    assert new["context"]["hidden_size"] == source["context"]["hidden_size"]


@pytest.mark.parametrize(
    ("name", "source", "parts"),
    [
        ("teacher", "stage5", ["context", "span_embedder", "detector", "linker"]),
        ("taught", "refitted", ["encoder", "span_embedder", "detector", "linker"]),
        ("narrow_stage2", "narrow_stage1", ["encoder"]),
        ("narrow_stage3", "narrow_stage2", ["encoder", "span_embedder", "detector", "linker"]),
    ],
)
def test_a_stage_has_the_parts_that_it_takes_from_its_source(name, source, parts, monkeypatch):
    new, old = (config(f"english/{each}", monkeypatch)["model"] for each in (name, source))
    assert [new[part] for part in parts] == [old[part] for part in parts]


@pytest.mark.parametrize("stage", ["stage1", "without_litbank"])
def test_the_source_for_any_fold_sees_no_litbank(stage, monkeypatch):
    assert "LITBANK" not in str(config(f"english/{stage}", monkeypatch)["train_data_path"])


@pytest.mark.parametrize("stage", ["stage1", "stage2"])
def test_the_source_for_an_unseen_language_sees_no_spanish(stage, monkeypatch):
    assert "es" not in config(f"multilingual/{stage}", monkeypatch)["train_data_path"]
