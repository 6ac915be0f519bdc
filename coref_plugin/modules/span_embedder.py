"""Span vectors: [x_a; x_b; f(x_a..x_b); phi(a, b)] in appendix A of Xia and Van Durme (2021)."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

import numpy
import torch
from allennlp.common import FromParams
from torch import Tensor, nn

from coref_plugin.encoders.segmenter import Segment
from coref_plugin.modules.dense import Dense

_EXACT_WIDTHS = 30
# Emoji and invisible characters. Corpora have too few for a model to learn that they are no part of
# the name beside them.
_ORNAMENT = re.compile(r"[\s\u200b-\u200f\u2060\u2600-\u27bf\ufe0f\ufeff\U0001f000-\U0001faff]*")


@dataclass
class EncodedSegment:
    """A segment's vectors, one for each word or subword token, and where its words lie."""

    vectors: Tensor  # (rows, dim)
    first_row: Tensor  # (words,)
    last_row: Tensor  # (words,)
    sentence: Tensor  # (words,)
    plain: Tensor  # (words,), whether it may begin or end a longer mention

    @classmethod
    def of(cls, segment: Segment, vectors: Tensor) -> "EncodedSegment":
        pooled = len(vectors) == len(segment.words)
        rows = torch.tensor([1] * len(segment.words) if pooled else segment.subword_counts)
        ends = rows.cumsum(0)
        sentence = torch.repeat_interleave(torch.tensor(segment.sentence_lengths))
        plain = torch.tensor([not _ORNAMENT.fullmatch(word) for word in segment.words])
        layout = (part.to(vectors.device) for part in (ends - rows, ends - 1, sentence, plain))
        return cls(vectors, *layout)

    @classmethod
    def joined(cls, parts: Sequence["EncodedSegment"]) -> "EncodedSegment":
        """End to end. No sentence has words of two."""
        whole = cls(*map(torch.cat, zip(*(vars(part).values() for part in parts), strict=True)))
        starts = list(accumulate((len(part.vectors) for part in parts), initial=0))
        shifts = numpy.repeat(starts[:-1], [len(part.plain) for part in parts])
        for numbers in whole.first_row, whole.last_row, whole.sentence:
            numbers += torch.from_numpy(shifts).to(numbers.device)
        return whole

    def spans(self, max_width: int | None) -> Tensor:
        """(spans, 2), in text order: each run of words within a sentence, up to a width."""
        allowed = (self.sentence[:, None] == self.sentence) & self.plain[:, None] & self.plain
        allowed = allowed.triu().fill_diagonal_(True)
        return (allowed if max_width is None else allowed.tril(max_width - 1)).nonzero()


class SpanEmbedder(nn.Module, FromParams):
    """With `projection_size`, the paper's vector goes through one narrow layer."""

    def __init__(
        self, input_dim: int, feature_size: int = 20, projection_size: int | None = None
    ) -> None:
        super().__init__()
        self.attention = nn.Linear(input_dim, 1, bias=False)
        # The table is the same for every `max_span_width`, so that any source fits any target.
        self.width = nn.Embedding(_EXACT_WIDTHS, feature_size)
        full_size = 3 * input_dim + feature_size
        self._output_dim = projection_size or full_size
        self.projection = (
            nn.Sequential(Dense(full_size, projection_size), nn.LayerNorm(projection_size))
            if projection_size
            else nn.Identity()
        )

    def get_output_dim(self) -> int:
        return self._output_dim

    def forward(self, segment: EncodedSegment, spans: Tensor) -> Tensor:
        """(spans, output_dim) for (spans, 2) first and last words."""
        vectors = segment.vectors
        first, last = segment.first_row[spans[:, 0]], segment.last_row[spans[:, 1]]
        rows = torch.arange(len(vectors), device=spans.device)
        inside = (rows >= first[:, None]) & (rows <= last[:, None])
        parts = [
            vectors.index_select(0, first),
            vectors.index_select(0, last),
            self.attention(vectors).T.where(inside, -torch.inf).softmax(dim=1) @ vectors,
            self.width((spans[:, 1] - spans[:, 0]).clamp(max=_EXACT_WIDTHS - 1)),
        ]
        return self.projection(torch.cat(parts, dim=1))
