"""What every transformer encoder does around its network: batching, padding and pooling."""

from collections.abc import Sequence
from typing import Any

import numpy
import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from coref_plugin.encoders.segmenter import Segment, Segmenter

# The subword tokens in one pass, and how many of them may be padding. A CPU gains nothing past one
# full segment, and starts another pass in the time that it takes over a few dozen tokens.
_BATCH_LIMITS = {"cpu": (512, 40)}
_ACCELERATOR_BATCH_LIMITS = (16384, 4096)


class SegmentEncoder(nn.Module):
    segmenter: Segmenter
    pool_words: bool
    padding_id: int
    runtime: Any = None
    """An `Int8Runtime` that runs the network in prediction, or None."""

    @property
    def device(self) -> torch.device:
        raise NotImplementedError

    def forward(self, segments: Sequence[Segment], cached: bool = False) -> list[Tensor]:
        """One (words or subwords, output_dim) tensor a segment. `cached` uses the disk cache."""
        vectors: dict[int, Tensor] = {}
        for batch in self._batches(segments):
            chosen = [segments[index] for index in batch]
            layers = [layer.to(self.device).float() for layer in self._encode(chosen, cached)]
            rows = list(map(self.rows, chosen))
            vectors.update(zip(batch, torch.cat(layers, dim=1).split(rows), strict=True))
        return [vectors[index] for index in range(len(segments))]

    def rows(self, segment: Segment) -> int:
        return len(segment.words if self.pool_words else segment.subwords)

    def _encode(self, segments: Sequence[Segment], cached: bool) -> list[Tensor]:
        """For each layer that is read, what `_pool` gives."""
        raise NotImplementedError

    def _batches(self, segments: Sequence[Segment]) -> list[list[int]]:
        """Segments of like length go together, so that little is padding."""
        room, slack = _BATCH_LIMITS.get(self.device.type, _ACCELERATOR_BATCH_LIMITS)
        lengths = [len(segment.subwords) for segment in segments]
        batches: list[list[int]] = []
        for index in sorted(range(len(segments)), key=lambda i: -lengths[i]):
            grown = [lengths[i] for i in (*(batches[-1] if batches else ()), index)]
            padded = len(grown) * grown[0]
            if not batches or padded > room or padded - sum(grown) > slack:
                batches.append([])
            batches[-1].append(index)
        return batches

    def _inputs(self, segments: Sequence[Segment]) -> tuple[Tensor, Tensor]:
        prefix, suffix = self.segmenter.prefix, self.segmenter.suffix
        rows = [torch.tensor(prefix + segment.subwords + suffix) for segment in segments]
        ids = pad_sequence(rows, batch_first=True, padding_value=self.padding_id)
        mask = pad_sequence([torch.ones_like(row) for row in rows], batch_first=True)
        return ids.to(self.device), mask.to(self.device)

    def _pool(self, layers: Sequence[Tensor], segments: Sequence[Segment]) -> list[Tensor]:
        """Each layer's rows for all segments, end to end, without special tokens and padding.

        A word is the mean of its subwords.
        """
        _, length, _ = layers[0].shape
        starts = range(len(self.segmenter.prefix), len(segments) * length, length)
        runs = [numpy.arange(len(each.subwords)) + start for each, start in zip(segments, starts)]
        places = torch.from_numpy(numpy.concatenate(runs)).to(layers[0].device)
        subwords = [states.flatten(0, 1).index_select(0, places) for states in layers]
        if not self.pool_words:
            return subwords
        counts = torch.tensor([count for each in segments for count in each.subword_counts])
        word_of, counts = (t.to(places.device) for t in (torch.repeat_interleave(counts), counts))
        return [
            rows.new_zeros(len(counts), rows.size(1)).index_add_(0, word_of, rows) / counts[:, None]
            for rows in subwords
        ]
