import json
import os
import shutil
import signal
from pathlib import Path

import pytest
import torch
import toy

from coref_plugin.errors import CorefError
from coref_plugin.training import archives

STATEFUL = {
    "trainer.num_epochs": 4,
    "trainer.moving_average": {"type": "exponential", "decay": 0.9},
    "trainer.learning_rate_scheduler": {"type": "slanted_triangular", "cut_frac": 0.25},
}


def archived(run):
    return archives.load(run / "model.tar.gz").model


def test_recover_after_a_kill_ends_as_an_unbroken_run_does(tmp_path, toy_encoder, toy_source):
    source = Path(shutil.copy(toy_source, tmp_path))
    changes = STATEFUL | {"model.source_archive": source}
    unbroken = toy.train(tmp_path / "unbroken", toy_encoder, changes)
    killed = toy.command(tmp_path, toy.config(toy_encoder, changes), TOY_KILL_AT="8")
    assert killed.returncode == -signal.SIGKILL, killed.stderr
    source.unlink()
    toy.train(tmp_path / "run", toy_encoder, changes, recover=True)
    assert toy.differing(archived(tmp_path / "run"), unbroken) == set()


@pytest.mark.parametrize("lost", ["training_state_e4_b0.th", "model_state_e4_b0.th", None])
def test_recover_from_a_kill_while_saving(tmp_path, toy_encoder, lost):
    unbroken = toy.train(tmp_path, toy_encoder, STATEFUL)
    shutil.copy(tmp_path / "model_state_e3_b0.th", tmp_path / "best.th")  # it is written last
    if lost:
        os.truncate(tmp_path / lost, 100)
    toy.train(tmp_path, toy_encoder, STATEFUL, recover=True)
    assert toy.differing(archived(tmp_path), unbroken) == set()


def test_the_best_epoch_is_kept_and_a_stopped_run_stays_stopped(tmp_path, toy_encoder):
    changes = {"trainer.validation_metric": "+loss", "trainer.patience": 1, "trainer.num_epochs": 9}
    model = toy.train(tmp_path, toy_encoder, changes)
    assert torch.equal(model.head.bias, torch.load(tmp_path / "model_state_e1_b0.th")["head.bias"])
    toy.train(tmp_path, toy_encoder, changes, recover=True)
    assert not (tmp_path / "metrics_epoch_2.json").exists()
    assert toy.differing(archived(tmp_path), model) == set()


def test_checkpoints_leave_out_frozen_tensors_and_adam_is_fused(tmp_path, toy_encoder):
    toy.train(tmp_path, toy_encoder, STATEFUL)
    state = torch.load(tmp_path / "training_state_e4_b0.th")
    head = {"head.weight", "head.bias"}
    assert torch.load(tmp_path / "model_state_e4_b0.th").keys() == head
    assert state["moving_average"]["shadows"].keys() == head
    assert state["optimizer"]["param_groups"][0]["fused"]


def test_the_rate_warms_up_and_then_falls_in_a_line(tmp_path, toy_encoder):
    keep = {"trainer.checkpointer": {"keep_most_recent_by_count": 99, "save_every_num_batches": 1}}
    toy.train(tmp_path, toy_encoder, STATEFUL | keep)
    states = [tmp_path / f"training_state_e{e}_b{b}.th" for e in range(4) for b in (1, 2, 3)]
    rates = [torch.load(state)["optimizer"]["param_groups"][0]["lr"] for state in states]
    assert rates[0] < rates[1] < rates[2] == pytest.approx(0.01)
    assert torch.tensor(rates[2:]).diff().tolist() == pytest.approx([-0.01 * 31 / 32 / 9] * 9)


def test_bf16_computes_in_bfloat16_and_keeps_float32_weights(tmp_path, toy_encoder):
    model = toy.train(tmp_path, toy_encoder, {"trainer.bf16": True})
    assert (model.dtype_seen, model.head.weight.dtype) == (torch.bfloat16, torch.float32)
    first = json.loads((tmp_path / "metrics_epoch_0.json").read_text())
    assert toy.metrics(tmp_path)["validation_loss"] < first["validation_loss"]


def test_a_misspelt_key_is_refused(tmp_path, toy_encoder):
    with pytest.raises(CorefError, match="the trainer has no key num_epoch"):
        toy.train(tmp_path, toy_encoder, {"trainer.num_epoch": 1})
