import pytest
import tiny
import torch
from allennlp.commands.train import train_model
from allennlp.common import Params
from allennlp.common.util import import_module_and_submodules

from coref_plugin.encoders.layer_stack import find_layers
from coref_plugin.errors import CorefError
from coref_plugin.training import archives, pruning

TRAIN = str(tiny.ROOT / "fixtures/tiny/train.jsonl")
PRUNING = {"type": "coref_pruning", "heads": 0.67, "units": 0.5, "warm_up": 1, "steps": 40}
REFITTING = {"type": "coref_pruning", "heads": 0.67, "units": 0.5, "warm_up": 3, "refit": True}


def train(folder, changes=(), **options):
    settings = {
        "train_data_path": TRAIN,
        "validation_data_path": None,
        "model.encoder.layers": [-1],
        "model.encoder.lora": {"layers": 3, "rank": 2, "prunable": True},
        "model.encoder.trainable_layers": -1,
        "trainer.num_epochs": 2,
        "trainer.callbacks": [PRUNING | {"steps": 2}],
        **dict(changes),
    }
    import_module_and_submodules("coref_plugin")
    config = Params.from_file(tiny.ROOT / "fixtures/experiment.jsonnet", settings)
    train_model(config, folder, **options)


def widths(folder):
    layers = find_layers(archives.load(folder / "model.tar.gz").model.encoder.transformer)
    return [
        (each.attention.self.key.out_features, each.output.dense.in_features) for each in layers
    ]


@pytest.fixture(autouse=True)
def blocks_that_suit_the_fixture(monkeypatch):
    monkeypatch.setitem(pruning._BLOCKS, "units", 4)


@pytest.mark.parametrize("callback", [PRUNING | {"steps": 2}, REFITTING])
def test_the_archive_has_the_shares_asked_for_and_a_child_keeps_them(tmp_path, callback):
    train(source := tmp_path / "source", {"trainer.callbacks": [callback]})
    assert list(map(sum, zip(*widths(source)))) == [4 * 16, 48]
    train(
        child := tmp_path / "child", {"model.source_archive": str(source), "trainer.callbacks": []}
    )
    assert widths(child) == widths(source)


def assert_recovers(tmp_path, changes):
    train(tmp_path, changes)
    unbroken = (last := tmp_path / "model_state_e2_b0.th").rename(tmp_path / "unbroken")
    (tmp_path / "training_state_e2_b0.th").unlink()
    train(tmp_path, changes, recover=True)
    torch.testing.assert_close(torch.load(last), torch.load(unbroken), rtol=0, atol=0)


def test_a_run_that_is_recovered_while_it_prunes_ends_as_an_unbroken_one(tmp_path):
    assert_recovers(tmp_path, {"trainer.callbacks": [PRUNING]})


def test_a_run_that_is_recovered_before_it_refits_ends_as_an_unbroken_one(tmp_path):
    assert_recovers(tmp_path, {"trainer.callbacks": [REFITTING | {"warm_up": 7}]})
    assert torch.load(tmp_path / "training_state_e1_b0.th")["callbacks"][0]["moments"]["units"]


def test_the_weakest_go_in_blocks_and_no_layer_is_emptied():
    importance = torch.tensor([[9.0, 1, 8, 7, 2, 6], [0.1, 0.4, 0.2, 0.3, -torch.inf, -torch.inf]])
    kept = ~pruning._weakest(importance, share=0.5, block=2)
    assert kept.int().tolist() == [[1, 0, 1, 1, 0, 1], [0, 1, 0, 1, 0, 0]]


def test_even_pruning_leaves_each_layer_the_same_share(tmp_path):
    train(tmp_path, {"trainer.callbacks": [PRUNING | {"steps": 2, "heads": 0.5, "even": True}]})
    assert widths(tmp_path) == [(16, 16)] * 3


def test_even_pruning_counts_what_a_source_has_closed():
    importance = torch.tensor([[1.0, -torch.inf, -torch.inf, -torch.inf], [9, 6, 8, 7]])
    kept = ~pruning._weakest(importance, share=0.5, block=1, even=True)
    assert kept.int().tolist() == [[1, 0, 0, 0], [1, 0, 1, 1]]


@pytest.mark.parametrize(
    "changes, cause",
    [
        ({"model.encoder.lora": {"layers": 3}}, "lora.prunable"),
        ({"model.encoder.trainable_layers": 0}, "trainable_layers"),
        ({"trainer.callbacks": [PRUNING | {"units": 50}]}, "up to 1"),
        ({"trainer.callbacks": [PRUNING | {"refit": True}]}, "takes no steps"),
        ({"trainer.callbacks": [{"type": "coref_pruning", "units": 0.5}]}, "needs steps"),
    ],
)
def test_what_cannot_be_pruned_is_refused(tmp_path, changes, cause):
    with pytest.raises(CorefError, match=cause):
        train(tmp_path, changes)
