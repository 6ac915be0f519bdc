"""Discrete features of a mention and an earlier one."""

from collections.abc import Callable, Sequence
from functools import cache

import torch
from torch import Tensor

from coref_plugin.errors import CorefError
from coref_plugin.modules import string_match
from coref_plugin.modules.mentions import Entities, Mentions, Place


def bucket(counts: Tensor, buckets: int) -> Tensor:
    """0 to 4 have a bucket each; then 5-7, 8-15, 16-31 and so on."""
    table = _bucket_of(buckets, counts.device)
    return table.index_select(0, counts.clamp(0, len(table) - 1).flatten()).view_as(counts)


@cache
def _bucket_of(buckets: int, device: torch.device) -> Tensor:
    """For each count, up to the first in the last bucket."""
    counts = range(2 ** (buckets - 4) + 1)
    return torch.tensor([min(count, count.bit_length() + 2) for count in counts], device=device)


def _nesting(later: Place, earlier: Place) -> Tensor:
    return (earlier.last >= later.last) + 2 * (earlier.first == later.first)


def _speakers(later: Place, earlier: Place) -> Tensor:
    known = (later.speaker != 0) & (earlier.speaker != 0)
    return known * (1 + (later.speaker == earlier.speaker))


# name: (how many values, the value for each pair)
_OF_PLACES: dict[str, tuple[int, Callable[[Place, Place], Tensor]]] = {
    "pieces": (14, lambda later, earlier: bucket(later.subword - earlier.subword, 14)),
    "mentions": (10, lambda later, earlier: bucket(later.number - earlier.number - 1, 10)),
    "sentences": (8, lambda later, earlier: bucket(later.sentence - earlier.sentence, 8)),
    "nesting": (4, _nesting),
    "speakers": (3, _speakers),
}
STRING_MATCH = "spelling"


class PairFeatures:
    """Columns for the features that are named: one-hot for places, and then the string match."""

    def __init__(self, names: Sequence[str]) -> None:
        for name in names:
            if name not in (*_OF_PLACES, STRING_MATCH):
                known = ", ".join([*_OF_PLACES, STRING_MATCH])
                raise CorefError(f"no linker feature is called {name!r}; there are: {known}")
        self._features = [feature for name, feature in _OF_PLACES.items() if name in names]
        self._string_match = STRING_MATCH in names
        self.dim = sum(size for size, _ in self._features)
        self.dim += string_match.OVERLAP_DIM * self._string_match

    def __call__(
        self, mentions: Mentions, entities: Entities, mention: Tensor, entity: Tensor
    ) -> Tensor:
        """(pairs, dim) for these rows of the two."""
        later = Place.columns(mentions.place.index_select(0, mention))
        earlier = Place.columns(entities.last_place.index_select(0, entity))
        columns = rest = torch.zeros(len(mention), self.dim, device=mention.device)
        for size, feature in self._features:
            rest = rest.scatter_(1, feature(later, earlier)[:, None], 1.0)[:, size:]
        if self._string_match:
            rest.copy_(string_match.overlap(mentions.keys, entities, mention, entity).T)
        return columns
