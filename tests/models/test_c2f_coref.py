from dataclasses import replace

import pytest
import random_elmo
import tiny
import torch
import weak
from allennlp.common import Params
from allennlp.common.params import with_overrides
from allennlp.data import Vocabulary
from allennlp.models import Model, load_archive
from allennlp.predictors import Predictor

from coref_plugin import formats
from coref_plugin.document import Document
from coref_plugin.errors import CorefError
from coref_plugin.models import c2f_coref  # noqa: F401 (registers the models)
from coref_plugin.models.stream import Options

DOCUMENTS = list(formats.read(weak.TINY / "train.jsonl"))


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    run = tmp_path_factory.mktemp("c2f")
    overrides = weak.ENCODER | {
        "validation_data_path": str(weak.TINY / "train.jsonl"),
        "trainer.num_epochs": 24,
        "trainer.optimizer.lr": 0.01,
        "model.ranker.spans_per_word": 0.5,
    }
    metrics = weak.train(weak.evaluate("c2f_cpu", WEAK_ROOT=weak.TINY), run, overrides)
    archive = load_archive(run / "model.tar.gz", overrides=weak.ENCODER)
    return archive.model, metrics, Predictor.from_archive(archive)


def test_it_overfits_and_its_archive_scores_the_same(trained):
    model, metrics, _ = trained
    assert metrics["best_validation_coref_f1"] > 0.7
    model.eval()(DOCUMENTS)
    assert model.get_metrics(True)["coref_f1"] == pytest.approx(metrics["best_validation_coref_f1"])


def test_every_trained_parameter_has_a_gradient(trained):
    model = trained[0].train()
    model(DOCUMENTS[:2])["loss"].backward()
    trainable = [(name, p) for name, p in model.named_parameters() if p.requires_grad]
    assert [name for name, p in trainable if p.grad is None] == []


@pytest.mark.parametrize("sentences", [[], [["Hello"]], [["word"] * 700]])
def test_odd_documents_train_and_predict(trained, sentences):
    model, document = trained[0], Document("d", sentences)
    assert torch.isfinite(model.train()([document])["loss"])
    assert next(model.resolve([document])).document.sentences == sentences


def test_resolve_gives_confidences_and_obeys_the_threshold(trained):
    found = next(trained[0].resolve(DOCUMENTS))
    assert sorted(found.confidences) == found.document.mentions != []
    assert next(trained[0].resolve(DOCUMENTS, Options(threshold=1e3))).document.clusters == []


def test_the_threshold_option_adds_to_the_models_own(trained, monkeypatch):
    expected = next(trained[0].resolve(DOCUMENTS)).document.clusters
    monkeypatch.setattr(trained[0], "link_threshold", trained[0].link_threshold + 1e3)
    assert next(trained[0].resolve(DOCUMENTS)).document.clusters == []
    lowered = next(trained[0].resolve(DOCUMENTS, Options(threshold=-1e3)))
    assert lowered.document.clusters == expected != []


def test_the_predictor_serves_it(trained):
    line = trained[2].predict_json({"sentences": DOCUMENTS[0].sentences})
    expected = next(trained[0].resolve(DOCUMENTS)).document.clusters
    assert [list(map(tuple, cluster)) for cluster in line["clusters"]] == expected != []


def test_what_it_cannot_do_is_refused(trained):
    with pytest.raises(CorefError, match="long has 10,001 words"):
        next(trained[0].resolve([Document("long", [["a"]] * 10_001)]))
    with pytest.raises(CorefError, match="singletons"):
        trained[0].resolve(DOCUMENTS, Options(singletons=True))


def test_a_table_8_config_trains_its_encoder_on_a_stretch_of_each_document(tmp_path):
    overrides = weak.ENCODER | {
        "model.encoder.segment_length": 24,
        "model.max_training_segments": 2,
        "model.ranker.hidden_size": 8,
        "trainer.num_epochs": 1,
    }
    config = weak.evaluate("ontonotes_bert_base", WEAK_ROOT=weak.TINY)
    assert 0 < weak.train(config, tmp_path, overrides)["training_loss"] < 1e4


def test_the_original_model_learns_every_weight_from_a_stretch_with_its_own_speakers(monkeypatch):
    config = weak.evaluate("ontonotes_spanbert_base", WEAK_ROOT=weak.TINY)
    changes = {"model.encoder.segment_length": 16, "model.ranker.hidden_size": 8}
    settings = with_overrides(config, weak.ENCODER | changes)["model"]
    model = Model.from_params(Params(settings), vocab=Vocabulary())
    story, seen, rank = replace(tiny.story(20), genre="tc"), [], model.ranker.rank
    monkeypatch.setattr(model.ranker, "rank", lambda *given: seen.append(given[-1]) or rank(*given))
    monkeypatch.setattr(torch, "randint", lambda *_: torch.tensor(2))  # where the stretch starts
    model.train()([story])["loss"].backward()
    assert [name for name, p in model.named_parameters() if p.grad is None] == []

    sizes = [len(segment.words) for segment in model.encoder.segmenter(story.sentences)]
    names = story.speakers[sum(sizes[:2]) : sum(sizes[:5])]
    same = seen[0].speakers[:, None] == seen[0].speakers
    assert same.tolist() == [[one == other for other in names] for one in names]
    assert (seen[0].segments.bincount().tolist(), seen[0].genre) == (sizes[2:5], "tc")


def test_the_elmo_variant_trains_and_loads_without_the_glove_file(tmp_path):
    files = random_elmo.write(tmp_path, filters=(4,), cell=8, output=4)
    config = weak.evaluate("ontonotes_elmo", WEAK_ROOT=weak.TINY, **files)
    overrides = {
        "trainer.num_epochs": 1,
        "dataset_reader.max_instances": 2,
        "model.ranker.hidden_size": 8,
        "model.ranker.context_layer.hidden_size": 4,
    }
    assert weak.train(config, tmp_path / "run", overrides)["training_loss"] > 0
    (tmp_path / "glove.txt").unlink()
    model = load_archive(tmp_path / "run/model.tar.gz").model
    assert model.encoder.glove.weight[model.vocab.get_token_index("the")].tolist() == [0.5] * 300
    first, again = model.resolve([DOCUMENTS[0]] * 2, Options(threshold=-1e3))
    assert first.confidences == again.confidences != {}
