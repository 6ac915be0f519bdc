from dataclasses import replace
from unittest.mock import Mock

import pytest
import torch
from allennlp.common import Params

from coref_plugin.modules.antecedent_features import Metadata
from coref_plugin.modules.span_ranker import SpanRanker

WORDS = torch.randn(30, 6, generator=torch.Generator().manual_seed(0))
SPANS = torch.tensor([(a, b) for a in range(30) for b in range(a, min(a + 3, 30))])
SAME = torch.zeros(30, dtype=torch.long)
METADATA = Metadata([10, 20], segments=SAME, speakers=SAME, genre="nw")


class Given(torch.nn.Module):
    def forward(self, text):
        return text["words"]["vectors"]


def random_network(**keys):
    torch.manual_seed(0)
    sizes = {"hidden_size": 8, "hidden_layers": 1, "max_span_width": 3, "max_antecedents": 5}
    network = SpanRanker.from_params(Params(sizes | keys)).build(6).eval()
    for parameter in network.parameters():
        torch.nn.init.normal_(parameter, std=0.3)
    return network


def rank(network, words=WORDS, **metadata):
    return network.rank(words, SPANS, SPANS, replace(METADATA, **metadata))


@pytest.mark.parametrize("order", [1, 2])
def test_the_loss_is_that_of_allennlp_models_own_forward(order):
    network = random_network(inference_order=order)
    labels = torch.randint(-1, 3, (len(SPANS),))
    ours = network.marginal_loss(rank(network), labels)

    network._text_field_embedder = Given()
    network._mention_recall = network._conll_coref_scores = Mock()
    text = {"words": {"vectors": WORDS[None], "mask": torch.ones(1, 30, dtype=torch.bool)}}
    theirs = network(text, SPANS[None], labels[None])["loss"]
    assert ours.item() == pytest.approx(theirs.item(), rel=1e-5)


@pytest.mark.parametrize(
    ("keys", "change"),
    [
        ({"speakers": True}, {"speakers": torch.arange(30) // 7}),
        ({"genres": ["nw", "tc"]}, {"genre": "tc"}),
        ({"genres": ["nw", "tc"]}, {"genre": None}),
        ({"segment_distances": 3}, {"segments": torch.arange(30) // 4}),
    ],
)
def test_metadata_counts_only_where_it_is_asked_for(keys, change):
    for network, counts in (random_network(**keys), True), (random_network(), False):
        assert torch.equal(rank(network).scores, rank(network, **change).scores) != counts


def test_the_width_prior_adds_one_score_to_all_spans_of_a_width():
    network = random_network(width_prior=True)
    scores = rank(network).mention_scores
    network._width_prior = None
    added = scores - rank(network).mention_scores
    torch.testing.assert_close(added, added[SPANS[:, 1] - SPANS[:, 0]])
    assert len(added[:3].unique()) == 3


@pytest.mark.parametrize("by_sentence", [True, False])
def test_the_context_layer_can_stop_at_the_end_of_a_sentence(by_sentence):
    lstm = {"type": "lstm", "hidden_size": 4, "bidirectional": True}
    network = random_network(context_layer=lstm, context_by_sentence=by_sentence)
    other_ending = torch.cat([WORDS[:10], -WORDS[10:]])
    one, other = (rank(network, w).mention_scores[SPANS[:, 1] < 10] for w in (WORDS, other_ending))
    assert torch.allclose(one, other, atol=1e-6) == by_sentence


@pytest.mark.parametrize("suppress", [True, False])
def test_crossing_spans_are_kept_unless_suppressed(suppress):
    kept = SPANS[rank(random_network(suppress_crossing=suppress, spans_per_word=1)).kept].tolist()
    assert any(a < c <= b < d for a, b in kept for c, d in kept) != suppress
