"""The source, transfer and study configs: their settings, and a step of training on fixtures."""

from pathlib import Path

import pytest
from allennlp.commands.train import train_model_from_file
from allennlp.common.util import import_module_and_submodules

from coref_plugin._util import jsonnet
from coref_plugin.errors import CorefError
from coref_plugin.study import spec
from coref_plugin.study.grid import make_cells
from coref_plugin.study.store import read_json

ROOT = Path(__file__).parents[2]
CONFIGS = ROOT / "training_configs"
CORPORA = ("ontonotes", "preco", "litbank", "qbcoref", "arrau", "sara", "semeval", "gum", "narc")
ENGLISH = {"preco": 15, "litbank": 20, "qbcoref": 20, "arrau": 15, "sara": 10}
OTHERS = ["ontonotes_zh", "ontonotes_ar", "semeval_ca", "semeval_es", "semeval_it", "semeval_nl"]
PAIRINGS = {
    **{f"{source}_to_{target}": source for source in ("ontonotes", "preco") for target in ENGLISH},
    **{f"ontonotes_to_{target}": "ontonotes_xlmr" for target in OTHERS},
    "gum_to_litbank": "gum",
    "gum_to_narc": "gum_multilingual",
}


@pytest.fixture(autouse=True)
def environment(monkeypatch):
    import_module_and_submodules("coref_plugin")
    for corpus in CORPORA:
        monkeypatch.setenv(f"{corpus.upper()}_ROOT", str(ROOT / "fixtures/corpora" / corpus))
    monkeypatch.setenv("SOURCE_ARCHIVE", "source.tar.gz")
    monkeypatch.setenv("SOURCE_RUNS", "runs")
    monkeypatch.setenv("LANGUAGES_ROOT", "languages")
    monkeypatch.setenv("TARGET", "litbank")


def config(name):
    return jsonnet.evaluate(CONFIGS / f"{name}.jsonnet")


def names(folder):
    return sorted(f"{folder}/{path.stem}" for path in (CONFIGS / folder).glob("*.jsonnet"))


def train(name, run, changes={}):  # noqa: B006
    """One document, one epoch, and every size made tiny."""
    model = config(name)["model"]
    tiny = {f"model.{part}.hidden_size": 8 for part in model if "hidden_size" in str(model[part])}
    tiny["model.encoder.model_name"] = str(ROOT / "fixtures/encoder")
    tiny["dataset_reader.max_instances"] = tiny["trainer.num_epochs"] = 1
    train_model_from_file(CONFIGS / f"{name}.jsonnet", run, tiny | changes)
    return read_json(run / "metrics.json")


@pytest.fixture(scope="module")
def source_runs(tmp_path_factory):
    return tmp_path_factory.mktemp("sources")


@pytest.mark.parametrize("name", names("source") + names("transfer"))
def test_every_config_evaluates_and_only_transfer_has_a_source(name):
    evaluated = config(name)
    assert evaluated["train_data_path"] != evaluated["validation_data_path"]
    assert ("source_archive" in evaluated["model"]) == name.startswith("transfer")


@pytest.mark.parametrize("pairing", [name for name in PAIRINGS if not name.startswith("gum")])
def test_the_papers_settings(pairing):
    target = pairing.partition("_to_")[2]
    evaluated = config(f"transfer/{pairing}")
    model, trainer = evaluated["model"], evaluated["trainer"]
    assert model["max_span_width"] == ENGLISH.get(target, 30)
    assert model["encoder"] == config(f"source/{PAIRINGS[pairing]}")["model"]["encoder"]
    assert ("spanbert-large" if target in ENGLISH else "xlm-roberta-large") in str(model["encoder"])
    cased = {"do_lower_case": False} if target in ENGLISH else None
    assert model["encoder"].get("tokenizer_options") == cased
    assert not {"singletons", "mention_threshold"} & model.keys()  # the mention classifier is on
    scoring = {"ontonotes": "drop", "semeval": "drop-predicted"}.get(target.split("_")[0], "count")
    assert model["scoring"] == scoring
    assert model["eviction"] == config(f"source/{PAIRINGS[pairing]}")["model"]["eviction"] == {}
    assert (trainer["num_epochs"], trainer["patience"], trainer["grad_norm"]) == (100, 10, 10)
    optimizer = trainer["optimizer"]
    assert (optimizer["lr"], optimizer["parameter_groups"][0][1]["lr"]) == (2e-4, 1e-5)
    assert trainer["validation_metric"] == ("+exact_match_f1" if target == "sara" else "+coref_f1")


@pytest.mark.parametrize(("pairing", "source"), PAIRINGS.items())
def test_each_pairing_trains_for_a_step(pairing, source, source_runs, tmp_path, monkeypatch):
    archive = source_runs / source / "model.tar.gz"
    if not archive.exists():
        train(f"source/{source}", archive.parent)
    monkeypatch.setenv("SOURCE_ARCHIVE", str(archive))
    metrics = train(f"transfer/{pairing}", tmp_path, {"dataset_reader.num_documents": 1})
    assert 0 < metrics["training_loss"] < float("inf")
    assert (tmp_path / "model.tar.gz").exists()


def test_a_gold_mention_source_continues_as_a_linker_or_as_an_encoder(tmp_path, monkeypatch):
    train("source/preco_gold_mentions", tmp_path / "source")
    monkeypatch.setenv("SOURCE_ARCHIVE", str(tmp_path / "source/model.tar.gz"))
    name = "transfer/preco_to_litbank"
    linker = train(name, tmp_path / "linker", {"model.gold_mentions": True})
    assert linker["validation_mention_f1"] == 1
    wider = {"model.source_parts": "encoder", "model.linker.hidden_size": 16}
    assert train(name, tmp_path / "encoder", wider)["training_loss"] > 0


@pytest.mark.parametrize("variable", ["LITBANK_ROOT", "SOURCE_ARCHIVE"])
def test_a_missing_input_is_named_before_the_encoder_is_looked_for(variable, tmp_path, monkeypatch):
    monkeypatch.setenv(variable, "mislaid")
    with pytest.raises(CorefError, match="mislaid"):
        train_model_from_file(CONFIGS / "transfer/preco_to_litbank.jsonnet", tmp_path)


def test_the_papers_dev_size_study_replays_twenty_runs_that_never_stop_early():
    cells = make_cells(spec.variants(config("study/paper_dev_size")))
    trainers = [cell.config["trainer"] for cell in cells]
    assert [(trainer["num_epochs"], trainer["patience"]) for trainer in trainers] == [
        (60, None)
    ] * 20
    assert {(cell.dev_study["patience"], cell.dev_study["samples"]) for cell in cells} == {(10, 20)}


ALWAYS_CONTINUED = ("study/paper_dev_size", "study/litbank_ten_folds")


@pytest.mark.parametrize("name", names("study"))
def test_a_study_has_cells_with_a_source_and_a_baseline_without(name):
    cells = make_cells(spec.variants(config(name)))
    assert {cell.source is None for cell in cells} == {False, name not in ALWAYS_CONTINUED}


@pytest.mark.parametrize(
    ("target", "count"),
    [("litbank", 10 * 5 * 10), ("preco", 2 + 8 * 7), ("sara", 10 * 5 * 7), ("ontonotes_ar", 26)],
)
def test_the_papers_grid(target, count, monkeypatch):
    monkeypatch.setenv("TARGET", target)
    assert len(make_cells(spec.variants(config("study/paper")))) == count
