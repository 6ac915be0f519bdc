"""Discrete features of a mention and an earlier one."""

from collections.abc import Callable, Sequence
from functools import cache

import torch
from torch import Tensor

from coref_plugin.errors import CorefError
from coref_plugin.modules.mentions import Place
from coref_plugin.modules.string_match import LAST_WORD, WHOLE


def bucket(counts: Tensor, buckets: int) -> Tensor:
    """0 to 4 have a bucket each; then 5-7, 8-15, 16-31 and so on."""
    return torch.bucketize(counts, _bounds(buckets, counts.device))


@cache
def _bounds(buckets: int, device: torch.device) -> Tensor:
    """The largest count in each bucket but the last."""
    bounds = [0, 1, 2, 3, 4] + [2**power - 1 for power in range(3, buckets - 3)]
    return torch.tensor(bounds, device=device)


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
    """One-hot columns for the features that are named."""

    def __init__(self, names: Sequence[str]) -> None:
        for name in names:
            if name not in (*_OF_PLACES, STRING_MATCH):
                known = ", ".join([*_OF_PLACES, STRING_MATCH])
                raise CorefError(f"no linker feature is called {name!r}; there are: {known}")
        self._features = [feature for name, feature in _OF_PLACES.items() if name in names]
        self.string_match = STRING_MATCH in names
        self.dim = sum(size for size, _ in self._features) + 2 * self.string_match

    def __call__(
        self, places: Tensor, keys: Tensor, earlier_places: Tensor, earlier_keys: Tensor
    ) -> Tensor:
        """(..., dim). The leading dimensions of the two mentions broadcast."""
        later, earlier = Place.columns(places), Place.columns(earlier_places)
        shape = torch.broadcast_tensors(later.first, earlier.first)[0].shape
        columns = torch.zeros(*shape, self.dim, device=places.device)
        offset = 0
        for size, feature in self._features:
            columns.scatter_(-1, offset + feature(later, earlier)[..., None], 1.0)
            offset += size
        if self.string_match:
            columns[..., -1] = keys[..., WHOLE] == earlier_keys[..., WHOLE]
            columns[..., -2] = keys[..., LAST_WORD].abs() == earlier_keys[..., LAST_WORD].abs()
        return columns
