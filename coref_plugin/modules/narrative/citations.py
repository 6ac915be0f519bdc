"""Makes "Lee et al." one mention, where a model that has learned from GUM sees "Lee" and "al."."""

from collections.abc import Sequence

import torch
from more_itertools import iter_index
from torch import Tensor

_LEAD = 0.01  # over "Lee et al. (2017)", so that the year is left out
_NO_MENTION = -30.0


def with_authors_whole(words: Sequence[str], spans: Tensor, scores: Tensor) -> Tensor:
    """`scores` for (spans, 2) first and last words, with the whole in the place of its pieces."""
    first, last = spans.unbind(1)
    for et in iter_index(words, "et", 1, len(words) - 1):
        if words[et + 1] not in ("al", "al.") or not words[et - 1][:1].isupper():
            continue
        start = first[scores.where(last == et - 1, -torch.inf).argmax()]
        whole = (first == start) & (last == et + 1)
        if whole.any():
            begins_within = (first >= start) & (first <= et + 1)
            best = scores[begins_within].max() + _LEAD
            is_piece = begins_within & ((first > start) | (last <= et + 1))
            scores = scores.masked_fill(is_piece, _NO_MENTION).where(~whole, best)
    return scores
