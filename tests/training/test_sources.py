import pytest

from coref_plugin import CorefError
from coref_plugin.training import sources

MODEL = {
    "type": "incremental_coref",
    "source_archive": "gone.tar.gz",
    "encoder": {"model_name": "a/b", "trainable_layers": 6, "masking": 0.1},
    "context": {"hidden_size": 8, "dropout": 0.02, "input_dropout": 0.3},
    "conventions": {"mine": {"singletons": False}, "theirs": {"singletons": False}},
    "default_conventions": "theirs",
}


def test_the_network_is_frozen_and_drops_out_enough_for_a_few_documents():
    assert sources.network(MODEL, None, "mine") == {
        "type": "incremental_coref",
        "encoder": {"model_name": "a/b", "trainable_layers": 0},
        "context": {"hidden_size": 8, "dropout": 0.15, "input_dropout": 0.3},
        "conventions": {"mine": {}, "theirs": {"singletons": False}},
        "default_conventions": "mine",
    }


@pytest.mark.parametrize(
    ("kind", "rate", "wanted"),
    [("coref_muon", 1e-4, 4e-4), ("coref_muon", 3e-3, 3e-3), ("adamw", 2e-4, 2e-4)],
)
def test_muon_has_a_least_rate(kind, rate, wanted):
    config = {"trainer": {"optimizer": {"type": kind, "lr": rate, "parameter_groups": []}}}
    assert sources.optimizer(config) == {"type": kind, "lr": wanted}


def test_another_kind_of_model_is_refused_by_name():
    with pytest.raises(CorefError, match="old.tar.gz is no incremental_coref model"):
        sources.load("old.tar.gz", {"type": "c2f_coref"}, None)
