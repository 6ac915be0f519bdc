"""Whole studies on the tiny fixtures. They share one fork server, so AllenNLP loads once."""

import json
import os
import signal
import threading
import time
from multiprocessing import active_children
from pathlib import Path

import pytest

from coref_plugin.cli.main import main

ROOT = Path(__file__).parents[2]
STUDY = """
local base = (import %(experiment)s) + {
  train_data_path: %(tiny)s + '/train.jsonl#train',
  validation_data_path: %(tiny)s + '/dev.jsonl',
  test_data_path: %(tiny)s + '/train.jsonl',
  model+: { encoder+: { model_name: %(encoder)s } },
  trainer+: { num_epochs: 2 },
};
local warm = base { model+: { source_archive: %(source)s } };
{ config: base, variants: [{ name: 'scratch' }] } + %(more)s
"""


@pytest.fixture
def study(tmp_path, fixture_archive):
    def run(more, *options):
        paths = {"experiment": "experiment.jsonnet", "tiny": "tiny", "encoder": "encoder"}
        paths = {key: ROOT / "fixtures" / name for key, name in paths.items()}
        quoted = {k: json.dumps(str(p)) for k, p in (paths | {"source": fixture_archive}).items()}
        (tmp_path / "study.jsonnet").write_text(STUDY % (quoted | {"more": more}))
        return main(
            ["study", str(tmp_path / "study.jsonnet"), "-o", str(tmp_path / "out"), *options]
        )

    return run


def records(tmp_path):
    results = json.loads((tmp_path / "out/results.json").read_text())
    return {cell["name"]: cell for cell in results["cells"]}


def test_a_study_runs_in_shards_survives_a_failure_and_resumes(study, tmp_path, capsys):
    grid = """{
      sizes: [0, 2], dev_sizes: [1],
      source_test: { reader: base.dataset_reader, data_path: base.validation_data_path },
      variants: [
        { name: 'broken', config: base { model+: { no_such_key: 1 } } },
        { name: 'warm', config: warm },
        { name: 'teacher', predictions: base.test_data_path },
      ],
    }"""
    assert study(grid, "--shard", "0/2") == 1
    cells = records(tmp_path)
    assert [cell["status"] for cell in cells.values()] == ["failed", "pending", "done", "pending"]
    assert "no_such_key" in cells["broken/size-2"]["error"]
    trained, run = cells["warm/size-2"], tmp_path / "out/cells/warm/size-2/run"
    metrics = json.loads((run / "metrics.json").read_text())
    assert trained["scores"]["dev"]["conll"] == pytest.approx(metrics["best_validation_coref_f1"])
    assert trained["scores"]["source_test"] == trained["scores"]["dev"]
    assert trained["scores"]["test_gold_mentions"]["mentions"]["f1"] == 1
    assert trained["dev_sizes"][-1]["mean"] == pytest.approx(trained["scores"]["test"]["conll"])
    assert not [*run.glob("*.th"), *run.glob("*.tar.gz")]

    capsys.readouterr()
    assert study(grid.replace("no_such_key: 1", "singletons: true")) == 0
    assert "3 of 4 cells to run here" in capsys.readouterr().out
    cells = records(tmp_path)
    assert cells["warm/size-2"] == trained
    assert cells["warm/size-0"]["scores"]["test"]["conll"] > 0.3
    assert cells["teacher/all"]["scores"]["test"]["conll"] == 1
    assert (tmp_path / "out/forgetting.png").read_bytes().startswith(b"\x89PNG")

    assert study(grid.replace("config: warm", "config: warm { random_seed: 9 }"), "--shard", "2/4")
    assert "was run with another `config.random_seed`" in capsys.readouterr().err


def test_an_interrupted_cell_goes_on_from_its_checkpoint(study, tmp_path):
    grid = "{ sizes: [1], keep_weights: true, config: base { trainer+: { num_epochs: 12 } } }"
    run = tmp_path / "out/cells/scratch/size-1/run"

    def interrupt():
        deadline = time.monotonic() + 120
        while not (run / "metrics_epoch_2.json").exists():
            if time.monotonic() > deadline:
                return
            time.sleep(0.005)
        os.kill(os.getpid(), signal.SIGINT)

    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=interrupt, daemon=True).start()
    assert study(grid) == 130
    signal.signal(signal.SIGINT, handler)
    assert not active_children()
    first_epoch = (run / "metrics_epoch_0.json").stat().st_mtime_ns
    assert study(grid) == 0
    assert (run / "metrics_epoch_0.json").stat().st_mtime_ns == first_epoch
    assert (run / "metrics_epoch_11.json").exists() and (run / "model.tar.gz").exists()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ("train_data_path: 'nowhere#train'", "the training data of scratch/all: nowhere#train"),
        ("model+: { source_archive: 'gone.tar.gz' }", "'gone.tar.gz' does not exist"),
    ],
)
def test_a_missing_input_is_named_before_anything_runs(study, tmp_path, capsys, change, message):
    assert study(f"{{ config: base {{ {change} }} }}") == 1
    assert message in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


def test_the_plan_writes_nothing(study, tmp_path, capsys):
    assert study("{ seeds: [1, 2] }", "--plan", "--shard", "1/2") == 0
    assert [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()] == [
        "0 scratch/seed-1 another shard's",
        "1 scratch/seed-2 train",
        "1 of 2 cells to run here",
    ]
    assert not (tmp_path / "out").exists()
