import json

import pytest
import tiny

import coref_plugin
from coref_plugin.training.runs import run


@pytest.mark.slow
@pytest.mark.corpora
def test_both_stages_train_on_the_real_corpora(corpora, tmp_path, monkeypatch):
    for name in "gum", "litbank", "tne", "gap", "winobias":
        monkeypatch.setenv(f"{name.upper()}_ROOT", str(corpora / name))
    for stage in "stage1", "stage2":
        folder = tmp_path / stage
        folder.mkdir()
        changes = {"model_name": tiny.ENCODER, "trainable_layers": 1, "lora": {"layers": 1}}
        (folder / "small.jsonnet").write_text(
            f"""(import '{tiny.ROOT}/training_configs/english/{stage}.jsonnet') + {{
              model+: {{ slim: false, encoder+: {json.dumps(changes)} }},
              data_loader+: {{ batches_per_epoch: 8 }},
              trainer+: {{ num_epochs: 1, learning_rate_scheduler:: null }},
            }}"""
        )
        run(folder / "small.jsonnet", folder, silent=True)
        monkeypatch.setenv("SOURCE_ARCHIVE", str(folder / "model.tar.gz"))
    resolver = coref_plugin.load(folder / "model.tar.gz")
    assert resolver.conventions == ("gum", "litbank", "ontonotes")
    assert resolver._model.entity_types.classifier.weight.abs().sum() > 0
