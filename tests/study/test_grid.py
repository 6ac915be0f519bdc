import pytest

from coref_plugin.errors import CorefError
from coref_plugin.study import spec
from coref_plugin.study.grid import make_cells

MODEL = {"type": "incremental_coref", "encoder": {"trainable_layers": 0}}
CONFIG = {
    "dataset_reader": {"type": "litbank"},
    "train_data_path": "books#train",
    "validation_data_path": "books#dev",
    "test_data_path": "books#test",
    "evaluate_on_test": True,
    "model": MODEL,
    "trainer": {"patience": 4, "optimizer": {"parameter_groups": [[["^encoder"], {"lr": 1e-5}]]}},
}
WARM = {"name": "From GUM", "config": CONFIG | {"model": MODEL | {"source_archive": "general"}}}
COLD = {"name": "scratch"}


def cells(*variants, **settings):
    return make_cells(spec.variants({"config": CONFIG, "variants": list(variants), **settings}))


@pytest.mark.parametrize("parts", ["encoder", "head"])
def test_the_grid_runs_fold_by_fold_and_only_a_whole_source_has_size_zero(parts):
    model = WARM["config"]["model"] | {"source_parts": parts}
    encoder = {"name": "encoder", "config": CONFIG | {"model": model}, "folds": [0]}
    grid = cells(WARM, COLD, encoder, sizes=[0, 5], folds=[0, 1], seeds=[7])
    assert [cell.name for cell in grid] == [
        "from-gum/size-0_fold-0",
        "from-gum/size-5_fold-0_seed-7",
        "scratch/size-5_fold-0_seed-7",
        "encoder/size-5_fold-0_seed-7",
        "from-gum/size-0_fold-1",
        "from-gum/size-5_fold-1_seed-7",
        "scratch/size-5_fold-1_seed-7",
    ]


def test_each_axis_reaches_the_config_and_the_test_data_does_not():
    (cell,) = cells(COLD, sizes=[5], folds=[2], seeds=[7], trainable_layers=[-1])
    assert cell.config["dataset_reader"] == {"type": "litbank", "fold": 2, "num_documents": 5}
    assert cell.config["model"]["encoder"]["trainable_layers"] == -1
    assert [cell.config[f"{kind}_seed"] for kind in ("random", "numpy", "pytorch")] == [7, 7, 7]
    assert "books#test" not in str(cell.config)
    assert cell.data["test"] == {
        "reader": {"type": "litbank", "fold": 2},
        "data_path": "books#test",
        "singletons": "count",
    }


def test_the_source_corpus_keeps_its_own_reader_and_is_not_scored_from_scratch():
    source = {"reader": {"type": "corefud"}, "data_path": "gum#test"}
    warm, cold = cells(WARM, COLD, folds=[3], source_test=source)
    assert warm.data["source_test"] == source | {"singletons": "count"}
    assert "source_test" not in cold.data


def test_the_dev_size_analysis_takes_the_trainers_patience():
    (cell,) = cells(COLD, dev_sizes=[5, 1])
    assert cell.dev_study == {"sizes": [1, 5], "samples": 20, "patience": 4}
    assert cell.config["trainer"]["callbacks"][0]["type"] == "epoch_predictions"


def test_ready_made_predictions_are_one_cell():
    (cell,) = cells({"name": "rules", "predictions": "rules.jsonl"}, sizes=[1, 2], seeds=[1, 2])
    assert (cell.name, cell.trains) == ("rules/all", False)


def test_exact_match_is_reported_where_it_chooses_the_epoch():
    (cell,) = cells(COLD, config=CONFIG | {"trainer": {"validation_metric": "+exact_match_f1"}})
    assert cell.metric == "exact_match"


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"size": [1]}, 'unknown key "size"; use sizes'),
        ({"sizes": 5}, 'the study: "sizes" must be a list'),
        ({"sizes": [5, 5]}, "different whole numbers"),
        ({"seeds": [True]}, "whole numbers"),
        ({"sizes": [0]}, "no source model"),
        ({"variants": []}, "one or more objects"),
        ({"variants": [{}]}, 'variant 1: "name" is missing'),
        ({"variants": [{"name": "a b"}, {"name": "A/B"}]}, "set it apart"),
        ({"variants": [{"name": "../.."}]}, "letters or digits"),
        ({"config": CONFIG | {"trainer": {}}, "trainable_layers": [2]}, "rate of its own"),
        ({"config": None}, "no `config`"),
        ({"config": {}}, "needs an object at `model`"),
        ({"config": CONFIG | {"test_data_path": None}}, "needs `test"),
        ({"test": {"singletons": "keep"}}, "one of count"),
        ({"source_test": {"data_path": "x"}}, '"reader" is missing'),
        ({"predictions": "x", "folds": [0, 1]}, "fit one fold"),
        ({"seeds": list(range(200)), "folds": list(range(200))}, "40,000 cells"),
    ],
)
def test_a_bad_study_is_refused_by_name(settings, message):
    with pytest.raises(CorefError, match=message):
        cells(COLD, **settings)


def test_min_steps_lengthens_the_epochs_of_small_sets_only():
    config = CONFIG | {"trainer": {"num_epochs": 8}, "data_loader": {"batch_size": 1}}
    small, large = cells(COLD, config=config, sizes=[5, 40], min_steps=200)
    assert small.config["data_loader"] == {"batch_size": 1, "batches_per_epoch": 25}
    assert (
        small.config["validation_data_loader"] == large.config["data_loader"] == {"batch_size": 1}
    )


def test_any_name_gives_a_plain_folder():
    assert cells({"name": "../Bokmål (L)"})[0].name == "bokm%C3%A5l-l/all"
