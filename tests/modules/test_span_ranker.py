from unittest.mock import Mock

import pytest
import torch

from coref_plugin.modules.span_ranker import SpanRanker


class Given(torch.nn.Module):
    def forward(self, text):
        return text["words"]["vectors"]


@pytest.mark.parametrize("order", [1, 2])
def test_the_loss_is_that_of_allennlp_models_own_forward(order):
    torch.manual_seed(0)
    ranker = SpanRanker(8, 1, max_span_width=3, max_antecedents=5, inference_order=order)
    network = ranker.build(6).eval()
    for parameter in network.parameters():
        torch.nn.init.normal_(parameter, std=0.3)
    words = torch.randn(30, 6)
    spans = torch.tensor([(a, b) for a in range(30) for b in range(a, min(a + 3, 30))])
    labels = torch.randint(-1, 3, (len(spans),))
    ours = network.marginal_loss(network.rank(words, spans, spans), labels)

    network._text_field_embedder = Given()
    network._mention_recall = network._conll_coref_scores = Mock()
    text = {"words": {"vectors": words[None], "mask": torch.ones(1, 30, dtype=torch.bool)}}
    theirs = network(text, spans[None], labels[None])["loss"]
    assert ours.item() == pytest.approx(theirs.item(), rel=1e-5)
