"""Mention scores, s_m, and the pruning that follows from them."""

import torch
from allennlp.common import Registrable
from torch import Tensor, nn

from coref_plugin.modules.dense import Dense
from coref_plugin.modules.features import bucket
from coref_plugin.modules.span_embedder import EncodedSegment, SpanEmbedder
from coref_plugin.modules.span_rescoring import SpanRescorer

# About one span in 150 is a mention. Starting there saves the first steps of training.
_PRIOR_LOGIT = -5.0
_WIDTH_BUCKETS = 10
_LIKELY_LOGIT = -2.5
# Bounds the tables of rivals. Short texts that are scored together stay far below it.
_MOST_LIKELY = 1024


def prune(scores: Tensor, limit: int, threshold: float | None) -> Tensor:
    """Indices, in order, of the `limit` best among the scores above `threshold`."""
    best, indices = scores.topk(min(limit, len(scores)))
    return (indices if threshold is None else indices[best > threshold]).sort().values


class MentionDetector(nn.Module, Registrable):
    """Is built with `word_dim` and `span_dim`, of which it takes those that it names."""

    def forward(self, segment: EncodedSegment, spans: Tensor, embed: SpanEmbedder) -> Tensor:
        """(spans,) logits for (spans, 2) first and last words."""
        raise NotImplementedError


@MentionDetector.register("feedforward")
class FeedForwardDetector(MentionDetector):
    """The paper's: one hidden layer over the vector of every span."""

    def __init__(self, span_dim: int, hidden_size: int = 3000, dropout: float = 0.4) -> None:
        super().__init__()
        self.hidden = nn.Sequential(
            nn.Linear(span_dim, hidden_size), nn.ReLU(), nn.Dropout(dropout)
        )
        self.output = nn.Linear(hidden_size, 1)
        nn.init.constant_(self.output.bias, _PRIOR_LOGIT)

    def forward(self, segment: EncodedSegment, spans: Tensor, embed: SpanEmbedder) -> Tensor:
        return self.output(self.hidden(embed(segment, spans))).squeeze(1)


@MentionDetector.register("biaffine")
class BiaffineDetector(MentionDetector):
    """Scores all spans by one product of first words with last words, so width costs nothing.

    Both sides are rotated by their position, which lets the product depend on their distance.
    With `rivals`, the likely spans are then rescored against those that overlap them.
    """

    def __init__(
        self,
        word_dim: int,
        span_dim: int,
        hidden_size: int = 256,
        product_size: int = 64,
        rivals: bool = True,
    ) -> None:
        super().__init__()
        self.ends = nn.Sequential(
            Dense(word_dim, hidden_size),
            nn.GELU(),
            Dense(hidden_size, 2 * product_size + 2),
        )
        self.width = nn.Parameter(torch.linspace(2, -3, _WIDTH_BUCKETS) + _PRIOR_LOGIT)
        self.rivals = SpanRescorer(span_dim, hidden_size // 2) if rivals else None
        self._size = product_size

    def forward(self, segment: EncodedSegment, spans: Tensor, embed: SpanEmbedder) -> Tensor:
        ends = self.ends(segment.vectors).float()
        sides, opens, closes = ends.split([2 * self._size, 1, 1], dim=1)
        opening, closing = _rotate(sides.unflatten(1, (2, -1))).unbind(1)
        table = opening / self._size**0.25 @ closing.T + opens + closes.T
        first, last = spans.unbind(1)
        cells = segment.first_row[first] * len(table) + segment.last_row[last]
        widths = self.width.index_select(0, bucket(last - first, _WIDTH_BUCKETS))
        scores = table.flatten().index_select(0, cells) + widths
        if self.rivals is None:
            return scores
        likely = prune(scores, max(len(segment.sentence), _MOST_LIKELY), _LIKELY_LOGIT)
        changes = self.rivals(spans[likely], embed(segment, spans[likely]), scores[likely])
        return scores.index_add(0, likely, changes.float())


def _rotate(rows: Tensor) -> Tensor:
    """`rows` is (words, sides, size)."""
    real, imaginary = rows.chunk(2, dim=2)
    speeds = torch.logspace(0, -3, real.size(2), device=rows.device)
    angles = torch.arange(len(rows), device=rows.device)[:, None, None] * speeds
    cos, sin = angles.cos(), angles.sin()
    return torch.cat([real * cos - imaginary * sin, real * sin + imaginary * cos], dim=2)
