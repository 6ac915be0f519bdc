"""c2f-coref (Lee et al., 2018) from word vectors on, made of allennlp-models' resolver."""

from dataclasses import dataclass
from typing import Any

import torch
from allennlp.common import FromParams, Lazy
from allennlp.data import Vocabulary
from allennlp.modules import FeedForward, Seq2SeqEncoder
from allennlp.modules.seq2seq_encoders import PassThroughEncoder
from allennlp.modules.token_embedders import PassThroughTokenEmbedder
from allennlp.nn import Activation, util
from allennlp_models.coref.models.coref import CoreferenceResolver
from torch import Tensor, nn


@dataclass
class Ranking:
    mention_scores: Tensor  # (spans,)
    kept: Tensor  # (kept,) the spans that survive pruning, in text order
    antecedents: Tensor  # (kept, candidates) positions in `kept`
    valid: Tensor  # (kept, candidates)
    scores: Tensor  # (kept, 1 + candidates); the first column is "no antecedent"


class SpanRanker(FromParams):
    """The sizes of the network. docs/weak-supervision.md explains each key."""

    def __init__(
        self,
        hidden_size: int = 150,
        hidden_layers: int = 2,
        dropout: float = 0.2,
        lexical_dropout: float = 0.0,
        feature_size: int = 20,
        max_span_width: int = 30,
        spans_per_word: float = 0.4,
        max_antecedents: int = 50,
        inference_order: int = 2,
        priors: bool = False,
        context_layer: Lazy[Seq2SeqEncoder] | None = None,
    ) -> None:
        self._scorer = (hidden_layers, hidden_size, Activation.by_name("relu")(), dropout)
        self._context_layer = context_layer
        self._settings: dict[str, Any] = {
            "lexical_dropout": lexical_dropout,
            "feature_size": feature_size,
            "max_span_width": max_span_width,
            "spans_per_word": spans_per_word,
            "max_antecedents": max_antecedents,
            "inference_order": inference_order,
            "priors": priors,
        }

    def build(self, word_dim: int) -> "Network":
        lazy = self._context_layer
        context = lazy.construct(input_size=word_dim) if lazy else PassThroughEncoder(word_dim)
        feature_size = self._settings["feature_size"]
        span_dim = 2 * context.get_output_dim() + feature_size + word_dim
        return Network(
            vocab=Vocabulary.empty(),
            text_field_embedder=PassThroughTokenEmbedder(word_dim),
            context_layer=context,
            mention_feedforward=FeedForward(span_dim, *self._scorer),
            antecedent_feedforward=FeedForward(3 * span_dim + feature_size, *self._scorer),
            coarse_to_fine=True,
            **self._settings,
        )


class Network(CoreferenceResolver):
    """`rank` computes what the inherited `forward` does, for one document, and keeps the scores."""

    def __init__(self, priors: bool, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.max_span_width = self._max_span_width
        self._priors = _Priors(self._num_distance_buckets) if priors else None
        # Few spans are mentions, and a random bilinear score would drown all the others.
        nn.init.constant_(self._mention_scorer._module.bias, -3)
        nn.init.zeros_(self._coarse2fine_scorer.weight)

    def rank(self, words: Tensor, spans: Tensor, spellings: Tensor) -> Ranking:
        """Takes (words, dim), (spans, 2) and, for the priors, (spans, 2) ids of spellings."""
        vectors = self._embed_spans(self._lexical_dropout(words), spans)
        mention_scores = self._mention_scorer(self._mention_feedforward(vectors[None]))[0, :, 0]
        count = min(max(int(self._spans_per_word * len(words)), 2), len(spans))
        kept = mention_scores.topk(count).indices.sort().values
        vectors = vectors[kept]
        coarse, antecedents = self._prune(vectors, mention_scores[kept], spellings[kept])
        distances = torch.arange(count, device=kept.device)[:, None] - antecedents
        valid = distances > 0
        for order in range(1, self._inference_order + 1):
            candidates = nn.functional.embedding(antecedents, vectors)
            scores = self._compute_coreference_scores(
                vectors[None], candidates[None], coarse[None], valid[None], distances[None]
            )[0].float()
            if order < self._inference_order:
                vectors = self._refine(vectors, candidates, scores)
        return Ranking(mention_scores, kept, antecedents, valid, scores)

    def marginal_loss(self, ranking: Ranking, labels: Tensor) -> Tensor:
        """Minus the log of the probability of all the antecedents that the labels allow."""
        labels = labels[ranking.kept]
        candidates = labels[ranking.antecedents].masked_fill(~ranking.valid, -100)
        allowed = self._compute_antecedent_gold_labels(labels[:, None], candidates)
        return -(ranking.scores.log_softmax(1) + allowed.log()).logsumexp(1).sum()

    def _embed_spans(self, words: Tensor, spans: Tensor) -> Tensor:
        mask = torch.ones(1, len(words), dtype=torch.bool, device=words.device)
        ends = self._endpoint_span_extractor(self._context_layer(words[None], mask), spans[None])
        # The inherited head attention, without its (spans, width, dim) tensor.
        inside = spans[:, :1] + torch.arange(self.max_span_width, device=spans.device)
        outside = inside > spans[:, 1:]
        inside = inside.clamp(max=len(words) - 1)
        logits = self._attentive_span_extractor._global_attention(words[None])[0, :, 0]
        weights = logits[inside].masked_fill(outside, -torch.inf).softmax(1).to(words.dtype)
        heads = nn.functional.embedding_bag(inside, words, mode="sum", per_sample_weights=weights)
        return torch.cat([ends[0], heads], dim=1)

    def _prune(self, vectors: Tensor, scores: Tensor, spellings: Tensor) -> tuple[Tensor, Tensor]:
        """The best few antecedents of each span under a bilinear score."""
        coarse = scores[:, None] + scores + vectors @ self._coarse2fine_scorer(vectors).T
        order = torch.arange(len(vectors), device=vectors.device)
        distances = order[:, None] - order
        if self._priors is not None:
            coarse = coarse + self._priors(distances, spellings)
        earlier = coarse.detach().masked_fill(distances <= 0, -torch.inf)
        antecedents = earlier.topk(min(self._max_antecedents, len(vectors))).indices
        return coarse.gather(1, antecedents), antecedents

    def _refine(self, vectors: Tensor, candidates: Tensor, scores: Tensor) -> Tensor:
        """Higher-order inference: each span moves towards its expected antecedent."""
        weights = scores.softmax(1).to(vectors.dtype)
        expected = weights[:, :1] * vectors + util.weighted_sum(candidates, weights[:, 1:])
        return self._span_updating_gated_sum(vectors, expected)


class _Priors(nn.Module):
    """Learned scores for nearness and like spelling, which a frozen encoder is slow to teach."""

    def __init__(self, buckets: int) -> None:
        super().__init__()
        self.distance = nn.Parameter(torch.zeros(buckets))
        self.spelling = nn.Parameter(torch.zeros(2))

    def forward(self, distances: Tensor, spellings: Tensor) -> Tensor:
        steps = distances.clamp(min=1).log()
        buckets = util.bucket_values(distances.clamp(min=0), num_total_buckets=len(self.distance))
        alike = (spellings[:, None] == spellings).to(self.spelling.dtype)
        # Scaled, so that a few hundred optimiser steps can move them far enough.
        return 10 * (self.distance[buckets] + alike @ self.spelling) - steps
