from math import log

import pytest
import tiny
import torch

from coref_plugin.document import Document
from coref_plugin.errors import CorefError
from coref_plugin.models.batches import batches
from coref_plugin.models.losses import _cut_into, passage_losses
from coref_plugin.models.stream import Options
from coref_plugin.modules.supervision import Annotation, Supervision

TEXT = Document("d", [["Mira", "her", "Ivo", "she"]])
LABELS = {
    "conventions": {"a": {}, "b": {"singletons": False}, "_c": {}},
    "default_conventions": "a",
}
FOUND = log(1 + torch.e**-2)  # the loss of a gold span that scores 2
SPURIOUS = log(1 + torch.e**2)  # that of any other span


def test_a_partial_annotation_rules_out_pieces_of_its_mentions():
    spans = torch.tensor([[0, 0], [0, 1], [0, 2], [1, 2], [2, 2], [5, 6], [6, 9]])
    ruled_out = _cut_into(spans, torch.tensor([[0, 1], [4, 8]]))
    assert spans[ruled_out].tolist() == [[0, 0], [1, 2], [6, 9]]


def loss(model, *examples):
    return sum(passage_losses(model, examples))


@pytest.fixture(scope="module")
def flat():
    """Each word is a span that scores 2, and each link scores as the dummy does."""
    model = tiny.model("paper", max_span_width=1, gold_history=True).eval()
    for layer, score in ((model.detector.output, 2), (model.linker.output[-1], 0)):
        layer.weight.data.zero_()
        layer.bias.data.fill_(score)
    return model


@pytest.mark.parametrize(
    ("silence", "expected"),
    [
        # "she" chooses among the dummy and three entities.
        ({}, 2 * FOUND + 2 * SPURIOUS + log(4)),
        ({"loss_weight": 3}, 3 * (2 * FOUND + 2 * SPURIOUS + log(4))),
        # "her" is neither a mistake nor a candidate.
        ({"unmarked": frozenset({"her", "she"})}, 2 * FOUND + SPURIOUS + log(3)),
        # "her" and "Ivo" may be mentions, but they must stay alone.
        ({"singletons": False}, 2 * FOUND + log(2) + log(3) + log(4)),
        ({"partial": True}, 2 * FOUND + log(4)),
    ],
)
def test_the_loss_ignores_what_a_corpus_does_not_mark(flat, silence, expected):
    annotation = Annotation([[(0, 0), (3, 3)]], **silence)
    assert loss(flat, (TEXT, [annotation])).item() == pytest.approx(expected)


def test_a_partial_annotation_forbids_only_the_links_that_it_contradicts(flat):
    annotation = Annotation([[(0, 0)], [(3, 3)]], partial=True)
    assert loss(flat, (TEXT, [annotation])).item() == pytest.approx(2 * FOUND - log(3 / 4))


def test_a_partial_mention_takes_the_bounds_that_the_model_found():
    supervision = Supervision([[(2, 2), (7, 7)]])
    assert supervision.widen((2, 2), [(0, 5), (1, 2), (3, 3)]) == (1, 2)
    assert supervision.widen((7, 7), [(1, 2)]) == (7, 7)
    assert supervision.gold_joins([(1, 2), (2, 2), (7, 7)], [0, 1, 2]) == [0, 1, 0]


def test_no_link_joins_two_texts_of_one_pack(flat):
    example = TEXT, [Annotation([[(0, 0), (3, 3)]])]
    assert len(next(batches(flat, [example] * 2))) == 1
    assert loss(flat, example, example).item() == pytest.approx(2 * loss(flat, example).item())


def test_texts_and_annotations_share_the_encoder_but_not_their_losses():
    model = tiny.model(**LABELS, encoder={"cache_gb": 0}).eval()
    model.detector.rivals = None  # it looks at a number of spans that goes by the pack's length
    model.mention_threshold = 10  # so does pruning
    stories = [tiny.story(3, seed) for seed in range(3)]
    for story in stories:  # after a word, a capital would be taken for a name
        story.sentences[-1][-1] = "."
    examples = [(s, [Annotation(s.clusters, name) for name in "ab"]) for s in stories]
    apart = sum(loss(model, (s, [annotation])) for s, both in examples for annotation in both)
    passes = []
    model.encoder.register_forward_hook(lambda *_: passes.append(1))
    torch.testing.assert_close(loss(model, *examples), apart, rtol=1e-4, atol=0)
    assert len(passes) == 1


def test_only_a_corpus_own_conventions_learn_from_it():
    model, story = tiny.model(**LABELS), tiny.story(3)
    model([story], [[Annotation(story.clusters, "_c")]])["loss"].backward()
    moved = {name for name, row in model.conventions.embeddings.items() if row.grad.any()}
    assert moved == {"_c"}


def test_conventions_bring_their_own_settings_to_prediction():
    model = tiny.model(**LABELS, link_threshold=100.0)

    def clusters(name):
        options = Options(conventions=name, given_mentions=True)
        (found,) = model.resolve([Document("d", TEXT.sentences, [[(0, 0)]])], options)
        return found.document.clusters

    assert (clusters(None), clusters("a"), clusters("b")) == ([[(0, 0)]], [[(0, 0)]], [])
    with pytest.raises(CorefError, match="no conventions 'gum'; choose a, b$"):
        clusters("gum")
