"""What the toy model cannot show: that `incremental_coref` fits archives, DDP and bf16."""

import json
from pathlib import Path

import pytest
import torch
import toy
from allennlp.commands.evaluate import evaluate_from_archive
from allennlp.commands.train import train_model
from allennlp.common import Params

from coref_plugin.errors import CorefError
from coref_plugin.training import archives

FIXTURES = Path(__file__).parents[2] / "fixtures"
TRAIN = str(FIXTURES / "tiny/train.jsonl")


def continued(source, changes):
    paths = {"train_data_path": TRAIN, "validation_data_path": TRAIN}
    changes = {**paths, "model.source_archive": str(source), "trainer.num_epochs": 2, **changes}
    return Params.from_file(FIXTURES / "experiment.jsonnet", changes)


def test_a_child_may_differ_from_its_source_in_all_that_is_not_a_shape(tmp_path, fixture_archive):
    changes = {
        "model.encoder.trainable_layers": 1,
        "model.max_span_width": 7,
        "model.singletons": False,
        "model.gold_mentions": True,
        "trainer.num_epochs": 0,
    }
    train_model(continued(fixture_archive, changes), tmp_path)
    child = archives.load(tmp_path / "model.tar.gz").model
    assert (child.max_span_width, child.singletons, child.gold_mentions) == (7, False, True)
    assert toy.differing(child, archives.load(fixture_archive).model) == set()


def test_a_head_on_a_narrower_encoder_gets_a_new_projection(tmp_path, fixture_archive):
    changes = {"model.source_parts": "head", "model.encoder.layers": [1], "trainer.num_epochs": 0}
    train_model(continued(fixture_archive, changes), tmp_path)
    child, source = (
        archives.load(path).model.state_dict()
        for path in (tmp_path / "model.tar.gz", fixture_archive)
    )
    head = [name for name in child if not name.startswith("encoder.")]
    differing = [name for name in head if not torch.equal(child[name], source[name])]
    assert differing == ["context.projection.weight"]


def child(folder, source, encoder, epochs=0):
    changes = {f"model.encoder.{key}": value for key, value in encoder.items()}
    train_model(continued(source, changes | {"trainer.num_epochs": epochs}), folder)
    return folder / "model.tar.gz"


def test_a_child_may_raise_the_rank_of_its_adapters_but_not_lower_it(tmp_path, fixture_archive):
    def adapters(rank):
        return {"lora": {"layers": 2, "rank": rank}, "trainable_layers": 2}

    source = child(tmp_path / "source", fixture_archive, adapters(2), epochs=1)
    wider = child(tmp_path / "wider", source, adapters(5))
    merged = [archives.load(each).model.state_dict() for each in (wider, source)]
    torch.testing.assert_close(*merged)
    with pytest.raises(CorefError, match="has shape"):
        child(tmp_path / "narrower", source, adapters(1))


def test_a_child_may_drop_a_layer_but_not_bring_one_back(tmp_path, fixture_archive):
    keys = {"lora": {"layers": 2, "rank": 2}, "trainable_layers": 2}
    source = child(tmp_path / "source", fixture_archive, keys)
    shorter = child(tmp_path / "shorter", source, keys | {"dropped_layers": [1]})
    ours, theirs = (archives.load(each).model.state_dict() for each in (shorter, source))
    torch.testing.assert_close(ours, {n: t for n, t in theirs.items() if ".layer.0." not in n})
    with pytest.raises(CorefError, match="layer.0.* not in the archive"):
        child(tmp_path / "back", shorter, keys)


def test_a_recovered_run_ends_as_an_unbroken_one(tmp_path, fixture_archive):
    changes = {"model.encoder.trainable_layers": 1}
    train_model(continued(fixture_archive, changes), tmp_path)
    unbroken = (last := tmp_path / "model_state_e2_b0.th").rename(tmp_path / "unbroken")
    (tmp_path / "training_state_e2_b0.th").unlink()
    train_model(continued(fixture_archive, changes), tmp_path, recover=True)
    torch.testing.assert_close(torch.load(last), torch.load(unbroken), rtol=0, atol=0)


@pytest.mark.slow
def test_two_workers_score_every_document_of_uneven_shards(tmp_path, fixture_archive):
    assert len(Path(TRAIN).read_text().splitlines()) % 2 == 1
    changes = {"distributed": {"cuda_devices": [-1, -1]}, "model.encoder.trainable_layers": 1}
    config = continued(fixture_archive, changes).as_dict(quiet=True)
    result = toy.command(tmp_path, config)
    assert result.returncode == 0, result.stderr
    assert "finishing training early" not in result.stdout
    alone = evaluate_from_archive(tmp_path / "run/model.tar.gz", TRAIN)
    together = toy.metrics(tmp_path / "run")
    assert 0 < alone["coref_f1"] < 1
    for name in ("coref_f1", "mention_recall", "mention_precision"):
        assert together[f"best_validation_{name}"] == pytest.approx(alone[name])


needs_cuda = pytest.mark.skipif(not torch.cuda.is_available(), reason="no GPU")


@pytest.mark.parametrize("device", [-1, pytest.param(0, marks=needs_cuda)])
def test_it_learns_in_bf16(tmp_path, fixture_archive, device):
    changes = {"trainer.bf16": True, "trainer.cuda_device": device, "trainer.num_epochs": 3}
    changes |= {"model.source_parts": "encoder", "model.encoder.trainable_layers": 1}
    train_model(continued(fixture_archive, changes), tmp_path)
    first = json.loads((tmp_path / "metrics_epoch_0.json").read_text())
    assert toy.metrics(tmp_path)["training_loss"] < first["training_loss"]
