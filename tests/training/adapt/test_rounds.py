import multiprocessing
import os
import signal

import pytest
import torch
from reading import sales
from torch.optim.optimizer import register_optimizer_step_post_hook

import coref_plugin
from coref_plugin import CorefError, formats
from coref_plugin.encoders.encoder import TransformerEncoder
from coref_plugin.training.slim import slim


def test_a_killed_round_resumes_and_the_next_keeps_its_held_out_set(fixture_archive, tmp_path):
    def adapt(name, count=10, model=fixture_archive, epochs=3, **options):
        folder = tmp_path / name
        return coref_plugin.adapt(sales(count), folder, model=model, epochs=epochs, **options)

    def doomed():
        steps = iter(range(19, -1, -1))  # into the third epoch
        register_optimizer_step_post_hook(
            lambda *_: next(steps) or os.kill(os.getpid(), signal.SIGKILL)
        )
        adapt("killed")

    unbroken = adapt("unbroken")
    process = multiprocessing.get_context("fork").Process(target=doomed)
    process.start()
    process.join()
    assert process.exitcode == -signal.SIGKILL
    first_epoch = (tmp_path / "killed/metrics_epoch_0.json").stat().st_mtime_ns
    with pytest.raises(CorefError, match="unfinished run with other documents or settings"):
        adapt("killed", count=11)
    resumed = adapt("killed")
    assert (tmp_path / "killed/metrics_epoch_0.json").stat().st_mtime_ns == first_epoch
    assert (resumed.after, resumed.interval) == (unbroken.after, unbroken.interval)
    torch.testing.assert_close(
        *(torch.load(tmp_path / n / "best.th") for n in ("killed", "unbroken"))
    )
    with pytest.raises(CorefError, match="already holds something"):
        adapt("killed")

    slim(resumed.archive, tmp_path / "slim.tar.gz")
    encoder = os.path.dirname(__file__) + "/../../../fixtures/encoder"
    adapt("second", model=tmp_path / "slim.tar.gz", epochs=1, seed=7, encoder_folder=encoder)
    first, second = (list(formats.read(tmp_path / n / "dev.jsonl")) for n in ("killed", "second"))
    assert first == second


def test_the_best_conventions_are_taken_and_each_document_is_encoded_once(
    conventions_archive, tmp_path, monkeypatch
):
    passes, lines, stock = [], [], TransformerEncoder._hidden_states
    monkeypatch.setenv("COREF_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(
        TransformerEncoder, "_hidden_states", lambda *args: passes.append(1) or stock(*args)
    )
    done = coref_plugin.adapt(
        sales(5), tmp_path / "out", model=conventions_archive, epochs=2, report=lines.append
    )
    assert len(passes) == 5
    assert any(line.startswith("conventions: all, the best") for line in lines)
    assert coref_plugin.load(done.archive)("Mira sold her bike.").clusters


def test_tuning_trains_adapters_and_no_published_weight(fixture_archive, tmp_path):
    coref_plugin.adapt(sales(3), tmp_path, model=fixture_archive, epochs=2, tune=True)
    trained = {k: v for k, v in torch.load(tmp_path / "best.th").items() if "encoder." in k}
    assert all(name.startswith("encoder.adapters.") for name in trained)
    assert any(tensor.any() for name, tensor in trained.items() if name.endswith(".up"))
