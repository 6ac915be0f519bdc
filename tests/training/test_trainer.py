import json
import os
import shutil
import signal
from pathlib import Path

import pytest
import torch
import toy

from coref_plugin.errors import CorefError
from coref_plugin.modules.running_loss import RunningLoss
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


def test_reading_a_gpus_peak_memory_warns_of_nothing(tmp_path, toy_encoder, monkeypatch, recwarn):
    monkeypatch.setattr(torch.cuda.memory, "reset_peak_memory_stats", lambda device: {0: 1})
    monkeypatch.setattr(
        "allennlp.common.util.peak_gpu_memory", torch.cuda.reset_max_memory_allocated
    )
    toy.train(tmp_path, toy_encoder)
    assert "peak_gpu_0_memory_MB" in toy.metrics(tmp_path)
    assert not [each for each in recwarn if "torch.cuda" in str(each.message)]


def test_a_config_that_names_no_device_trains_on_a_gpu_if_there_is_one(
    tmp_path, toy_encoder, monkeypatch
):
    class MovedError(Exception):
        pass

    def move(_model, device):
        raise MovedError(f"to GPU {device}")

    monkeypatch.setattr(torch.cuda, "device_count", lambda: 1)
    monkeypatch.setattr("allennlp.training.gradient_descent_trainer.check_for_gpu", lambda _: None)
    monkeypatch.setattr(toy.Toy, "cuda", move)
    with pytest.raises(MovedError, match="to GPU 0"):
        toy.train(tmp_path, toy_encoder, {"trainer.cuda_device": None})


def test_the_encoder_can_be_clipped_apart_from_the_rest(tmp_path, toy_encoder):
    changes = {
        "model.encoder.trainable_layers": 1,
        "trainer.grad_norm": 1e-3,
        "trainer.clip_encoder_separately": True,
    }
    model = toy.train(tmp_path, toy_encoder, changes)
    for part in model.encoder, model.head:
        gradients = [p.grad for p in part.parameters() if p.requires_grad]
        assert torch.nn.utils.get_total_norm(gradients).item() == pytest.approx(1e-3, rel=0.01)


@pytest.mark.parametrize("scaling", [True, False])
def test_loss_scaling_saves_gradients_that_the_model_takes_itself(
    tmp_path, toy_encoder, monkeypatch, scaling
):
    forward = toy.Toy.forward

    def faint(model, documents):
        loss = RunningLoss(model.parameters())
        loss.add(1e-9 * forward(model, documents)["loss"])  # float16 has nothing under 6e-8
        return {"loss": loss.total()}

    monkeypatch.setattr(toy.Toy, "forward", faint)
    changes = {"trainer.use_amp": True, "trainer.grad_scaling": scaling, "trainer.grad_norm": 1.0}
    size = toy.train(tmp_path, toy_encoder, changes).head.bias.grad.norm()
    assert 1e-10 < size < 1e-8 if scaling else size == 0


def test_a_recovered_float16_run_goes_on_with_its_loss_scale(tmp_path, toy_encoder):
    changes = {"trainer.use_amp": True, "model.width": 1, "trainer.num_epochs": 3}
    unbroken = toy.train(tmp_path, toy_encoder, changes)
    assert (unbroken.dtype_seen, unbroken.head.weight.dtype) == (torch.float16, torch.float32)
    last = tmp_path / "training_state_e3_b0.th"
    scaler = torch.load(last)["scaler"]
    assert scaler["scale"] < 2**16  # its first steps overflowed
    os.truncate(last, 100)
    toy.train(tmp_path, toy_encoder, changes, recover=True)
    assert torch.load(last)["scaler"] == scaler
