"""The steps of the incremental algorithm that training and prediction share."""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import Any

import numpy
import torch
from torch import Tensor, nn

from coref_plugin.document import Span
from coref_plugin.encoders.encoder import TransformerEncoder
from coref_plugin.encoders.segmenter import Segment
from coref_plugin.modules import string_match
from coref_plugin.modules.context import Context
from coref_plugin.modules.conventions import Conventions
from coref_plugin.modules.cursor import Cursor, Window
from coref_plugin.modules.detectors import MentionDetector, prune
from coref_plugin.modules.entity_types import EntityTypes
from coref_plugin.modules.gates import Gate
from coref_plugin.modules.linker import Linker
from coref_plugin.modules.loss import JointLoss
from coref_plugin.modules.memory import Eviction, Memory
from coref_plugin.modules.mentions import Mentions, Place
from coref_plugin.modules.passage import Passage
from coref_plugin.modules.span_embedder import EncodedSegment, SpanEmbedder


class Network(nn.Module):
    """The parts and settings that `IncrementalCoref` builds from its config."""

    encoder: TransformerEncoder
    context: Context | None
    conventions: Conventions
    span_embedder: SpanEmbedder
    detector: MentionDetector
    linker: Linker
    gate: Gate
    entity_types: EntityTypes | None
    eviction: Eviction
    loss: JointLoss
    max_span_width: int | None
    spans_per_word: float
    min_spans: int
    mention_threshold: float | None
    link_threshold: float
    name_bonus: float
    narrative: bool
    nested_repeats: bool
    replacement_threshold: float
    confidence_temperature: float
    singletons: bool
    gold_mentions: bool
    gold_history: bool
    passage_segments: int
    runtime: str
    teacher: Any = None
    """A `Teacher` to learn from, which a trainer's callback may set."""

    @property
    def joint(self) -> bool:
        """Without singletons nothing says which spans are mentions, and s_c = s_m + s_a decides."""
        return not (self.singletons or self.gold_mentions)

    def mention_threshold_under(self, conventions: str | None) -> float | None:
        own = self.conventions.settings(conventions).mention_threshold
        return self.mention_threshold if own is None else own

    def vectors(self, segments: Sequence[Segment], cached: bool) -> list[Tensor]:
        pretrained = self.encoder(segments, cached)
        return self.context(pretrained) if self.context else pretrained

    def encode(self, segments: Sequence[Segment], cached: bool) -> list[EncodedSegment]:
        return list(map(EncodedSegment.of, segments, self.vectors(segments, cached)))

    def score_spans(self, encoded: EncodedSegment) -> tuple[Tensor, Tensor]:
        """(spans, 2) first and last words, and (spans,) s_m."""
        spans = encoded.spans(self.max_span_width)
        return spans, self.detector(encoded, spans, self.span_embedder).float()

    def score_spans_of_each(self, parts: Sequence[EncodedSegment]) -> list[tuple[Tensor, Tensor]]:
        """The same for several in one pass, since a sentence takes as many steps as a page."""
        spans, scores = self.score_spans(EncodedSegment.joined(parts))
        starts = list(accumulate((len(part.plain) for part in parts), initial=0))
        cuts = numpy.searchsorted(spans[:, 0].cpu().numpy(), starts).tolist()
        return [(spans[a:b] - start, scores[a:b]) for start, (a, b) in zip(starts, pairwise(cuts))]

    def prune(self, encoded: EncodedSegment, scores: Tensor, threshold: float | None) -> Tensor:
        floor = min(len(encoded.sentence), self.min_spans)
        limit = max(int(self.spans_per_word * len(encoded.vectors)), floor)
        return prune(scores, limit, threshold)

    def describe(
        self,
        window: Window,
        encoded: EncodedSegment,
        cursor: Cursor,
        spans: Sequence[Span],
        scores: Tensor | None = None,
    ) -> Mentions:
        """`spans` of the window as mentions. Moves `cursor` past it."""
        words, device = window.segment.words, encoded.vectors.device
        keys = [string_match.keys(words, first, last) for first, last in spans]
        inside = _table(spans, 2, device).clamp(max=len(words) - 1)
        return Mentions(
            vector=self.span_embedder(encoded, inside).float(),
            score=torch.zeros(len(spans), device=device) if scores is None else scores,
            place=_table(cursor.advance(window, spans), len(Place._fields), device),
            keys=_table(keys, string_match.KEYS, device),
        )

    def passage(
        self,
        mentions: Mentions,
        memory: Memory | None,
        threshold: float = 0.0,
        texts: Tensor | None = None,
    ) -> Passage:
        offsets = (mentions.score if self.joint else torch.zeros_like(mentions.score)) - threshold
        memory = memory or Memory.empty(mentions)
        return Passage(mentions, memory, self.linker, self.gate, offsets, texts)


def same_spans(wanted: Sequence[Span], spans: Tensor) -> Tensor:
    """(wanted, spans): whether the two are equal."""
    first, last = _table(wanted, 2, spans.device).split(1, dim=1)
    return (first << 32) + last == (spans[:, 0] << 32) + spans[:, 1]


def _table(rows: Sequence[Sequence[int]], columns: int, device: torch.device) -> Tensor:
    return torch.tensor(rows, dtype=torch.long, device=device).view(len(rows), columns)
