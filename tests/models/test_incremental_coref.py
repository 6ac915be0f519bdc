import json
import math
from dataclasses import replace
from unittest.mock import Mock

import _jsonnet
import pytest
import tiny
import torch
from allennlp.commands.train import train_model
from allennlp.common import Params
from allennlp.common.util import import_module_and_submodules

from coref_plugin.document import Document
from coref_plugin.errors import CorefError
from coref_plugin.models.losses import passage_losses
from coref_plugin.models.stream import Options
from coref_plugin.modules.supervision import Annotation
from coref_plugin.training import archives

GIVEN = Options(given_mentions=True)
needs_cuda = pytest.mark.skipif(not torch.cuda.is_available(), reason="no GPU")
DEVICES = ["cpu", pytest.param("cuda", marks=needs_cuda)]


def train(folder, preset, extra, singletons=True):
    """Five documents, as both train and dev."""
    import_module_and_submodules("coref_plugin")
    data = tiny.ROOT / "fixtures" / "tiny" / "train.jsonl"
    config = (
        f"(import '{tiny.ROOT}/training_configs/lib/experiment.libsonnet')("
        f"{tiny.preset(preset, extra)}, {{type: 'coref_documents'}}, '{data}', '{data}',"
        f"singletons={json.dumps(singletons)})"
    )
    model = train_model(Params(json.loads(_jsonnet.evaluate_snippet("run", config))), folder)
    return model, json.loads((folder / "metrics.json").read_text())


def clusters(model, documents, options=Options()):
    return [result.document.clusters for result in model.resolve(documents, options)]


@pytest.fixture(scope="module")
def trained(fixture_archive):
    return archives.load(fixture_archive).model


@pytest.mark.parametrize("preset, singletons", [("fast", True), ("fast", False), ("paper", True)])
def test_it_overfits_five_documents_and_loads_the_same(tmp_path, preset, singletons):
    calm = "{model+: {context+: {input_dropout: 0, dropout: 0}}}"
    if preset == "paper":
        calm = (
            "{model+: {detector+: {dropout: 0}, linker+: {dropout: 0}}, trainer+: {patience: 30}}"
        )
    extra = f"{{epochs:: {15 if preset == 'fast' else 30}, learning_rate:: 0.02}} + {calm}"
    model, metrics = train(tmp_path, preset, extra, singletons)
    assert metrics["best_validation_coref_f1"] > 0.9
    found = clusters(archives.load(tmp_path / "model.tar.gz").model, tiny.documents())
    assert found == clusters(model, tiny.documents())
    assert any(len(cluster) == 1 for document in found for cluster in document) == singletons


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize("preset", ["fast", "paper"])
def test_every_trainable_parameter_gets_a_gradient(preset, device):
    keys = {"encoder": {"trainable_layers": 1}, "mention_threshold": None, "singletons": False}
    model = tiny.model(preset, **keys).to(device)
    with torch.no_grad():
        for parameter in model.detector.parameters():
            parameter += 0.5 * torch.randn_like(parameter)  # so that some spans are likely
        model.linker.output[-1].bias += 10  # so that some mentions join, and the gate is used
    model([tiny.story(20)])["loss"].backward()
    for name, parameter in model.named_parameters():
        if not parameter.requires_grad:
            assert parameter.grad is None, name
        elif not name.endswith("key.bias"):  # softmax ignores it
            assert parameter.grad.isfinite().all() and parameter.grad.any(), name


@pytest.mark.parametrize("preset", ["fast", "paper"])
@pytest.mark.parametrize("gold_mentions", [False, True])
@pytest.mark.parametrize(
    "document",
    [
        Document("no clusters", [["Rain", "fell", "."]]),
        Document("no words", []),
        Document("odd words", [["Mira", "", "\u200b"], ["She", "won"]], [[(0, 1), (3, 3)]]),
        Document("one long sentence", [["a"] * 300], [[(0, 0), (120, 130), (299, 299)]]),
    ],
    ids=lambda document: document.id,
)
def test_awkward_documents_train_and_predict(preset, gold_mentions, document):
    model = tiny.model(preset, gold_mentions=gold_mentions)
    loss = model([document])["loss"]
    loss.backward()
    assert loss.isfinite()
    (result,) = model.resolve([document])
    assert result.document.sentences == document.sentences
    assert not gold_mentions or result.document.mentions == document.mentions


@pytest.mark.parametrize(
    ("mention_score", "link_score", "linked"), [(4, -2, True), (1, -2, False), (-9, 1, True)]
)
def test_without_singletons_a_given_mention_keeps_its_score_unless_that_is_negative(
    mention_score, link_score, linked
):
    model = tiny.model("paper", singletons=False)
    for layer, score in (
        (model.detector.output, mention_score),
        (model.linker.output[-1], link_score),
    ):
        layer.weight.data.zero_()
        layer.bias.data.fill_(score)
    document = Document("d", [["Mira", "ran"], ["She", "won"]], [[(0, 0)], [(2, 2)]])
    assert clusters(model, [document], GIVEN) == [[[(0, 0), (2, 2)]] if linked else []]


def test_the_loss_covers_a_gold_span_that_pruning_drops():
    model = tiny.model("paper", mention_threshold=100).eval()
    document = Document("d", [["Mira", "ran"]], [[(0, 0)]])
    (encoded,) = model.encode(list(model.encoder.segmenter(document.sentences)), cached=True)
    mira, *others = model.detector(encoded, encoded.spans(None), model.span_embedder).sigmoid()
    expected = -mira.log() - sum((1 - other).log() for other in others)
    losses = passage_losses(model, [(document, [Annotation(document.clusters)])])
    torch.testing.assert_close(sum(losses), expected)


@pytest.mark.parametrize("ornament", ["🙂", "❤️", "\u200b", ""])
def test_no_mention_takes_in_an_ornament_at_its_edge(ornament):
    model = tiny.model(mention_threshold=None, spans_per_word=3).eval()
    model.detector.width.data += 20
    (found,) = model.resolve([Document("d", [[ornament, "Mira", ornament, "Voss"]])])
    assert found.document.mentions == [(0, 0), (1, 1), (1, 3), (2, 2), (3, 3)]


@pytest.mark.parametrize("min_spans, kept", [(4, 8), (12, 12), (64, 20)])
def test_a_short_text_may_be_dense_with_mentions(min_spans, kept):
    model = tiny.model(max_span_width=1, min_spans=min_spans).eval()
    (encoded,) = model.encode(list(model.encoder.segmenter([["her"] * 20])), cached=False)
    assert len(model.prune(encoded, torch.ones(20), threshold=0)) == kept


def test_a_mention_too_wide_to_find_counts_against_recall():
    model = tiny.model(max_span_width=1, mention_threshold=None).eval()
    model.detector.width.data += 20
    model([Document("d", [["the", "boat", "sank"]], [[(0, 1)], [(2, 2)]])])
    assert model.get_metrics(reset=True)["mention_recall"] == 0.5


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize("runtime", ["torch", "int8"])
def test_batches_across_documents_change_nothing(fixture_archive, runtime, device):
    model = archives.load(fixture_archive).model.to(device)
    model.set_runtime("bf16" if (runtime, device) == ("int8", "cuda") else runtime)
    documents = [*tiny.documents(), Document("empty", []), tiny.story(30)]
    together = clusters(model, documents)
    assert together == [clusters(model, [document])[0] for document in documents]
    assert all(together[:5])


@pytest.mark.parametrize("threshold", [0.0, -20.0])
def test_short_documents_share_a_passage_and_nothing_else(monkeypatch, threshold):
    model = tiny.model(narrative=True)
    documents = [replace(tiny.story(3, seed), speakers=None) for seed in range(4)]
    documents.insert(2, tiny.story(4))  # its speakers need a passage of their own
    options = Options(given_mentions=True, singletons=True, threshold=threshold)
    alone = [next(model.resolve([document], options)) for document in documents]
    monkeypatch.setattr(model, "passage", Mock(wraps=model.passage))
    for found, expected in zip(model.resolve(documents, options), alone, strict=True):
        assert found.document == expected.document
        assert found.confidences == pytest.approx(expected.confidences, abs=1e-5)
    assert model.passage.call_count == 2


@pytest.mark.parametrize("device", DEVICES)
def test_bf16_finds_what_fp32_does(fixture_archive, trained, device):
    model = archives.load(fixture_archive).model.to(device)
    model.set_runtime("bf16")
    assert clusters(model, tiny.documents()[:2]) == clusters(trained, tiny.documents()[:2])


@needs_cuda
def test_on_cuda_attention_keeps_away_from_cudnn():
    model, allowed = tiny.model().cuda(), []
    model.encoder.transformer.register_forward_hook(
        lambda *_: allowed.append(torch.backends.cuda.cudnn_sdp_enabled())
    )
    list(model.resolve(tiny.documents()[:1]))
    assert allowed == [False]
    assert torch.backends.cuda.cudnn_sdp_enabled()


def test_int8_workers_keep_the_order_and_give_torch_its_threads_back(fixture_archive):
    model = archives.load(fixture_archive).model
    documents = [tiny.story(40, seed) for seed in range(5)]
    before, found = torch.get_num_threads(), {}
    try:
        for threads in (1, 3):
            torch.set_num_threads(threads)
            model.set_runtime("int8")
            found[threads] = clusters(model, documents)
            assert torch.get_num_threads() == threads
    finally:
        torch.set_num_threads(before)
    assert found[1] == found[3]


def test_values_are_read_back_a_few_times_a_segment_and_not_once_a_span(trained):
    document = tiny.story(18)
    assert len(list(trained.encoder.segmenter(document.sentences))) == 1
    waits = []

    class Waits(torch.overrides.TorchFunctionMode):
        def __torch_function__(self, function, _types, args=(), kwargs=None):
            if function.__name__ in ("item", "tolist", "nonzero", "cpu", "__bool__", "__index__"):
                waits.append(function)
            return function(*args, **(kwargs or {}))

    with Waits():
        clusters(trained, [document], GIVEN)
    assert 0 < len(waits) < len(document.mentions)


def test_documents_are_read_only_as_results_are_asked_for(trained):
    documents = iter([tiny.story(20)] * 1000)
    next(trained.resolve(documents))
    assert len(list(documents)) > 950


def test_the_memory_never_passes_its_cap_and_loses_no_mention():
    model = tiny.model(eviction={"max_entities": 4})
    stream = model.stream(replace(GIVEN, threshold=100))
    for seed in range(3):
        stream.feed(tiny.story(5, seed))
        assert len(stream._memory.entities) == 4
    assert len(stream.found().clusters) == 45
    assert stream.found().clusters[-1] == [(88, 88)]


@pytest.mark.parametrize(("name_bonus", "sizes"), [(8, [4, 1]), (0, [3, 1, 1])])
def test_a_settled_name_returns_to_its_entity_against_the_linker(name_bonus, sizes):
    model = tiny.model(name_bonus=name_bonus)
    scorer = model.linker.output[-1]
    scorer.weight.data.zero_()
    stream = model.stream(GIVEN)
    for link_score, names in (1, ["Mira"] * 3), (-1, ["Ivo", "Mira"]):
        scorer.bias.data.fill_(link_score)
        mentions = [[(2 * number + 1,) * 2] for number in range(len(names))]
        stream.feed(Document("d", [["and", name] for name in names], mentions))
    assert list(map(len, stream.found().clusters)) == sizes


@pytest.mark.parametrize(("temperature", "odds"), [(1, 9), (2, 3)])
def test_a_temperature_softens_the_confidence_of_a_link(temperature, odds):
    model = tiny.model(confidence_temperature=temperature)
    scorer = model.linker.output[-1]
    scorer.weight.data.zero_()
    scorer.bias.data.fill_(math.log(9))
    stream = model.stream(GIVEN)
    stream.feed(Document("d", [["Mira", "and", "Ivo"]], [[(0, 0)], [(2, 2)]]))
    assert stream.found().clusters == [[(0, 0), (2, 2)]]
    assert stream.confidences[2, 2] == pytest.approx(odds / (odds + 1))


def test_a_temperature_of_zero_is_refused():
    with pytest.raises(CorefError, match="confidence_temperature is above 0"):
        tiny.model(confidence_temperature=0)


def test_a_threshold_trades_links_for_singletons(trained):
    document = tiny.story(8)
    assert len(clusters(trained, [document], replace(GIVEN, threshold=100))[0]) == 24
    assert len(clusters(trained, [document], replace(GIVEN, threshold=-100))[0]) == 1
