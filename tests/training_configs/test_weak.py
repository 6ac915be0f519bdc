import json
from dataclasses import replace

import pytest
import torch
import weak
from allennlp.common import Params
from allennlp.models import load_archive
from allennlp.training.optimizers import Optimizer

from coref_plugin import formats
from coref_plugin.cli.main import main
from coref_plugin.models.c2f_coref import C2fCoref
from coref_plugin.models.incremental_coref import IncrementalCoref
from coref_plugin.study.grid import make_cells

STUDENTS = sorted(path.stem for path in weak.CONFIGS.glob("*.jsonnet"))
ELMO = {"ELMO_OPTIONS": "options", "ELMO_WEIGHTS": "weights", "GLOVE_VECTORS": "glove"}
ONE_EPOCH = weak.ENCODER | {"trainer.num_epochs": 1}


@pytest.mark.parametrize(
    ("name", "length", "encoder_rate", "task_rate", "epochs"),
    [
        ("ontonotes_bert_base", 128, 1e-5, 2e-4, 20),
        ("ontonotes_spanbert_base", 384, 2e-5, 1e-4, 20),
        ("ontonotes_bert_large", 384, 1e-5, 2e-4, 20),
        ("ontonotes_spanbert_large", 512, 1e-5, 3e-4, 20),
        ("preco_spanbert_base", 384, 2e-5, 1e-4, 2),
        ("litbank_spanbert_base", 384, 2e-5, 1e-4, 400),
    ],
)
def test_table_8(name, length, encoder_rate, task_rate, epochs):
    config = weak.evaluate(name, WEAK_ROOT="labels")
    optimizer = config["trainer"]["optimizer"]
    assert config["model"]["encoder"]["segment_length"] == length
    assert (optimizer["parameter_groups"][0][1]["lr"], optimizer["lr"]) == (encoder_rate, task_rate)
    assert config["trainer"]["num_epochs"] == epochs
    assert config["model"]["max_training_segments"] == (11 if length == 128 else 3)
    assert ("tokenizer_options" in config["model"]["encoder"]) == ("spanbert" in name)


def test_only_the_encoder_warms_up_and_only_its_matrices_decay():
    config = weak.evaluate("ontonotes_spanbert_base", WEAK_ROOT="labels")
    expected = {
        "encoder.transformer.encoder.layer.0.output.dense.weight": (0.1, 0.01),
        "encoder.transformer.encoder.layer.0.output.dense.bias": (0.1, 0),
        "encoder.transformer.embeddings.LayerNorm.weight": (0.1, 0),
        "ranker._coarse2fine_scorer.weight": (None, 0),
    }
    named = [(name, torch.nn.Parameter(torch.zeros(1))) for name in expected]
    settings = Params(config["trainer"]["optimizer"])
    groups = Optimizer.from_params(settings, model_parameters=named).param_groups
    found = {id(p): (g.get("warmup"), g["weight_decay"]) for g in groups for p in g["params"]}
    assert {name: found[id(parameter)] for name, parameter in named} == expected


@pytest.mark.parametrize("name", ["c2f_cpu", "ontonotes_elmo", "litbank_spanbert_base"])
def test_a_study_scores_a_c2f_student_as_its_trainer_does(name):
    config = weak.evaluate(name, WEAK_ROOT="labels", **ELMO)
    (cell,) = make_cells([{"name": name, "config": config, "test": {"data_path": "gold"}}])
    assert cell.data["dev"]["singletons"] == config["model"]["scoring"] == "drop"


@pytest.mark.parametrize("name", STUDENTS)
def test_a_student_is_shown_only_the_labelled_files(name):
    config = weak.evaluate(name, WEAK_ROOT="labels", **ELMO)  # fails if it asks for a corpus
    paths = {key: value for key, value in config.items() if key.endswith("data_path")}
    assert paths == {
        "train_data_path": "labels/train.jsonl",
        "validation_data_path": "labels/dev.jsonl",
    }


@pytest.mark.parametrize("name", ["sieves", "amount"])
def test_a_grid_names_gold_only_for_the_test(name):
    study = weak.evaluate(f"study/{name}", WEAK_ROOT="labels", LITBANK_ROOT="GOLD")
    assert study.pop("test")["data_path"] == "GOLD#test"
    assert "GOLD" not in json.dumps(study)


@pytest.fixture(scope="module")
def labels(tmp_path_factory):
    """Labels from a corpus whose gold is a cluster that no rule would make: two full stops."""
    pytest.importorskip("en_core_web_sm")
    folder = tmp_path_factory.mktemp("labels")
    for split in ("train", "dev"):
        documents = list(formats.read(weak.TINY / f"{split}.jsonl"))[:3]
        for name, gold in ("marked", _full_stops), ("bare", lambda _: []):
            corpus = folder / f"{name}_corpus/{split}.jsonl"
            formats.write((replace(d, clusters=gold(d)) for d in documents), corpus)
            assert main(["label", str(corpus), "-o", str(folder / name / f"{split}.jsonl")]) == 0
    return folder


def _full_stops(document):
    stops = [(index, index) for index, word in enumerate(document.words) if word == "."]
    assert len(stops) > 1
    return [stops]


def test_labels_do_not_depend_on_gold(labels):
    for name in ("train.jsonl", "dev.jsonl"):
        assert (labels / "marked" / name).read_bytes() == (labels / "bare" / name).read_bytes()


@pytest.mark.parametrize(
    ("name", "model"), [("c2f_cpu", C2fCoref), ("incremental_small", IncrementalCoref)]
)
def test_no_gold_cluster_reaches_training_or_model_selection(
    labels, tmp_path, monkeypatch, name, model
):
    seen, forward = {True: {}, False: {}}, model.forward

    def spy(self, documents):
        seen[self.training] |= {document.id: document.clusters for document in documents}
        return forward(self, documents)

    monkeypatch.setattr(model, "forward", spy)
    weak.train(weak.evaluate(name, WEAK_ROOT=labels / "marked"), tmp_path, ONE_EPOCH)
    for training, split in (True, "train"), (False, "dev"):
        without_gold = formats.read(labels / "bare" / f"{split}.jsonl")
        assert seen[training] == {document.id: document.clusters for document in without_gold}
        assert any(seen[training].values())


def test_a_weak_student_is_a_source_for_gold_training(labels, tmp_path):
    config = weak.evaluate("incremental_small", WEAK_ROOT=labels / "bare")
    weak.train(config, tmp_path / "weak", ONE_EPOCH)
    study = weak.evaluate(
        "study/pretraining",
        LITBANK_ROOT=weak.ROOT / "fixtures/corpora/litbank",
        SOURCE_ARCHIVE=tmp_path / "weak/model.tar.gz",
    )
    frozen = ONE_EPOCH | {"trainer.num_epochs": 0}
    weak.train(study["variants"][0]["config"], tmp_path / "gold", frozen)
    before, after = (_weights(tmp_path / run) for run in ("weak", "gold"))
    assert all(tensor.equal(after[name]) for name, tensor in before.items())


def _weights(run):
    return load_archive(run / "model.tar.gz", overrides=weak.ENCODER).model.state_dict()
