"""c2f-coref (Lee et al., 2018) from word vectors on, made of allennlp-models' resolver."""

from dataclasses import dataclass

import torch
from allennlp.common import FromParams, Lazy
from allennlp.data import Vocabulary
from allennlp.modules import Embedding, FeedForward, Seq2SeqEncoder
from allennlp.modules.seq2seq_encoders import PassThroughEncoder
from allennlp.modules.token_embedders import PassThroughTokenEmbedder
from allennlp.nn import Activation, util
from allennlp_models.coref.models.coref import CoreferenceResolver
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from coref_plugin.modules.antecedent_features import AntecedentFeatures, Metadata
from coref_plugin.modules.crossing_spans import best_without_crossing


@dataclass
class Ranking:
    mention_scores: Tensor  # (spans,)
    kept: Tensor  # (kept,) the spans that survive pruning, in text order
    antecedents: Tensor  # (kept, candidates) positions in `kept`
    valid: Tensor  # (kept, candidates)
    scores: Tensor  # (kept, 1 + candidates); the first column is "no antecedent"


@dataclass
class SpanRanker(FromParams):
    """The settings of the network. docs/weak-supervision.md explains each key."""

    hidden_size: int = 150
    hidden_layers: int = 2
    dropout: float = 0.2
    lexical_dropout: float = 0.0
    feature_size: int = 20
    max_span_width: int = 30
    spans_per_word: float = 0.4
    max_antecedents: int = 50
    inference_order: int = 2
    priors: bool = False
    context_layer: Lazy[Seq2SeqEncoder] | None = None
    # What Lee et al. (2018) or Joshi et al. (2020) have, and allennlp-models leaves out.
    context_by_sentence: bool = False
    suppress_crossing: bool = False
    elementwise_gate: bool = False
    feature_dropout: float = 0.0
    width_prior: bool = False
    distance_prior: bool = False
    speakers: bool = False
    genres: list[str] | None = None
    segment_distances: int = 0

    def build(self, word_dim: int) -> "Network":
        return Network(self, word_dim)

    def feedforward(self, input_dim: int) -> FeedForward:
        relu = Activation.by_name("relu")()
        return FeedForward(input_dim, self.hidden_layers, self.hidden_size, relu, self.dropout)


class Network(CoreferenceResolver):
    """By default `rank` scores one document as the inherited `forward` does."""

    def __init__(self, settings: SpanRanker, word_dim: int) -> None:
        lazy, size = settings.context_layer, settings.feature_size
        context = lazy.construct(input_size=word_dim) if lazy else PassThroughEncoder(word_dim)
        span_dim = 2 * context.get_output_dim() + size + word_dim
        features = AntecedentFeatures(
            size, settings.speakers, settings.genres or (), settings.segment_distances
        )
        super().__init__(
            vocab=Vocabulary.empty(),
            text_field_embedder=PassThroughTokenEmbedder(word_dim),
            context_layer=context,
            mention_feedforward=settings.feedforward(span_dim),
            antecedent_feedforward=settings.feedforward(3 * span_dim + size + features.dim),
            feature_size=size,
            max_span_width=settings.max_span_width,
            spans_per_word=settings.spans_per_word,
            max_antecedents=settings.max_antecedents,
            coarse_to_fine=True,
            inference_order=settings.inference_order,
            lexical_dropout=settings.lexical_dropout,
        )
        self.max_span_width = settings.max_span_width
        self._settings = settings
        self._features = features
        self._feature_dropout = nn.Dropout(settings.feature_dropout)
        self._priors = _Priors(self._num_distance_buckets) if settings.priors else None
        self._width_prior = self._distance_prior = None
        if settings.width_prior:
            hidden = settings.feedforward(size)
            self._width_prior = _Table(self.max_span_width, size, hidden, settings.hidden_size)
        if settings.distance_prior:
            dropout = self._feature_dropout
            self._distance_prior = _Table(self._num_distance_buckets, size, dropout, size)
        if settings.elementwise_gate and settings.inference_order > 1:
            self._span_updating_gated_sum._gate = nn.Linear(2 * span_dim, span_dim)
        # Few spans are mentions, and a random bilinear score would drown all the others.
        nn.init.constant_(self._mention_scorer._module.bias, -3)
        nn.init.zeros_(self._coarse2fine_scorer.weight)

    def rank(self, words: Tensor, spans: Tensor, strings: Tensor, metadata: Metadata) -> Ranking:
        """Takes (words, dim), (spans, 2), and (spans, 2) ids of their strings and last words."""
        vectors = self._embed_spans(self._lexical_dropout(words), spans, metadata.sentence_lengths)
        mention_scores = self._score_mentions(vectors, spans)
        kept = self._prune_spans(spans, mention_scores, len(words))
        vectors = vectors[kept]
        coarse, antecedents = self._prune_antecedents(vectors, mention_scores[kept], strings[kept])
        distances = torch.arange(len(kept), device=kept.device)[:, None] - antecedents
        valid = distances > 0
        features = [self._distance_embedding(self._buckets(distances))]
        features += self._features(metadata, spans[kept, 0], antecedents)
        for order in range(1, self._inference_order + 1):
            candidates = nn.functional.embedding(antecedents, vectors)
            scores = coarse + self._score_antecedents(vectors, candidates, features)
            scores = scores.masked_fill(~valid, torch.finfo(scores.dtype).min)
            scores = nn.functional.pad(scores, (1, 0))
            if order < self._inference_order:
                vectors = self._refine(vectors, candidates, scores)
        return Ranking(mention_scores, kept, antecedents, valid, scores)

    def marginal_loss(self, ranking: Ranking, labels: Tensor) -> Tensor:
        """Minus the log of the probability of all the antecedents that the labels allow."""
        labels = labels[ranking.kept]
        candidates = labels[ranking.antecedents].masked_fill(~ranking.valid, -100)
        allowed = self._compute_antecedent_gold_labels(labels[:, None], candidates)
        return -(ranking.scores.log_softmax(1) + allowed.log()).logsumexp(1).sum()

    def _embed_spans(self, words: Tensor, spans: Tensor, sentence_lengths: list[int]) -> Tensor:
        lengths = sentence_lengths if self._settings.context_by_sentence else [len(words)]
        mask = util.get_mask_from_sequence_lengths(spans.new_tensor(lengths), max(lengths))
        context = self._context_layer(pad_sequence(list(words.split(lengths)), True), mask)[mask]
        ends = nn.functional.embedding(spans, context).flatten(1)
        widths = self._endpoint_span_extractor._span_width_embedding(spans[:, 1] - spans[:, 0])
        # The inherited head attention, without its (spans, width, dim) tensor.
        inside = spans[:, :1] + torch.arange(self.max_span_width, device=spans.device)
        outside = inside > spans[:, 1:]
        inside = inside.clamp(max=len(words) - 1)
        logits = self._attentive_span_extractor._global_attention(words[None])[0, :, 0]
        weights = logits[inside].masked_fill(outside, -torch.inf).softmax(1).to(words.dtype)
        heads = nn.functional.embedding_bag(inside, words, mode="sum", per_sample_weights=weights)
        return torch.cat([ends, self._feature_dropout(widths), heads], dim=1)

    def _score_mentions(self, vectors: Tensor, spans: Tensor) -> Tensor:
        scores = self._mention_scorer(self._mention_feedforward(vectors[None]))[0, :, 0]
        if self._width_prior is not None:
            scores = scores + self._width_prior(spans[:, 1] - spans[:, 0])
        return scores.float()

    def _prune_spans(self, spans: Tensor, scores: Tensor, words: int) -> Tensor:
        count = min(max(int(self._spans_per_word * words), 2), len(spans))
        if self._settings.suppress_crossing:
            return best_without_crossing(spans, scores, count)
        return scores.topk(count).indices.sort().values

    def _prune_antecedents(
        self, vectors: Tensor, scores: Tensor, strings: Tensor
    ) -> tuple[Tensor, Tensor]:
        """The best few antecedents of each span under a bilinear score."""
        drop = self._feature_dropout
        bilinear = drop(vectors) @ drop(self._coarse2fine_scorer(vectors)).T
        coarse = scores[:, None] + scores + bilinear
        order = torch.arange(len(vectors), device=vectors.device)
        distances = order[:, None] - order
        if self._priors is not None:
            coarse = coarse + self._priors(distances, strings)
        if self._distance_prior is not None:
            coarse = coarse + self._distance_prior(self._buckets(distances))
        earlier = coarse.detach().masked_fill(distances <= 0, -torch.inf)
        antecedents = earlier.topk(min(self._max_antecedents, len(vectors))).indices
        return coarse.gather(1, antecedents), antecedents

    def _score_antecedents(
        self, vectors: Tensor, candidates: Tensor, features: list[Tensor]
    ) -> Tensor:
        anaphors = vectors[:, None].expand_as(candidates)
        described = self._feature_dropout(torch.cat(features, dim=2))
        pairs = torch.cat([anaphors, candidates, anaphors * candidates, described], dim=2)
        return self._antecedent_scorer(self._antecedent_feedforward(pairs))[..., 0].float()

    def _buckets(self, distances: Tensor) -> Tensor:
        return util.bucket_values(distances.clamp(min=0), 4, self._num_distance_buckets)

    def _refine(self, vectors: Tensor, candidates: Tensor, scores: Tensor) -> Tensor:
        """Higher-order inference: each span moves towards its expected antecedent."""
        weights = scores.softmax(1).to(vectors.dtype)
        expected = weights[:, :1] * vectors + util.weighted_sum(candidates, weights[:, 1:])
        return self._span_updating_gated_sum(vectors, expected)


class _Table(nn.Module):
    """A learned score for each width or distance, made from its embedding."""

    def __init__(self, rows: int, size: int, hidden: nn.Module, hidden_size: int) -> None:
        super().__init__()
        self.embedding = Embedding(size, num_embeddings=rows)
        self.scorer = nn.Sequential(hidden, nn.Linear(hidden_size, 1))

    def forward(self, rows: Tensor) -> Tensor:
        return self.scorer(self.embedding.weight)[:, 0][rows]


class _Priors(nn.Module):
    """Learned scores for nearness and string matches, which a frozen encoder is slow to teach."""

    def __init__(self, buckets: int) -> None:
        super().__init__()
        self.distance = nn.Parameter(torch.zeros(buckets))
        self.spelling = nn.Parameter(torch.zeros(2))

    def forward(self, distances: Tensor, strings: Tensor) -> Tensor:
        steps = distances.clamp(min=1).log()
        buckets = util.bucket_values(distances.clamp(min=0), num_total_buckets=len(self.distance))
        alike = (strings[:, None] == strings).to(self.spelling.dtype)
        # Scaled, so that a few hundred optimiser steps can move them far enough.
        return 10 * (self.distance[buckets] + alike @ self.spelling) - steps
