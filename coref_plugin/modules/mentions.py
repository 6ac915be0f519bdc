"""Mentions and entities as tables of tensors, one row each."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import torch
from torch import Tensor


class Place(NamedTuple):
    """Where a mention stands. All counts run through the document."""

    first: Any
    last: Any
    number: Any
    """How many mentions came before it."""
    subword: Any
    sentence: Any
    speaker: Any
    """A hash of the name, or 0 where there is none."""

    @classmethod
    def columns(cls, places: Tensor) -> "Place":
        return cls(*places.unbind(-1))


@dataclass
class Rows:
    def __len__(self) -> int:
        return len(self._tensors()[0])

    def __getitem__(self, rows: Tensor | slice) -> Self:
        """`rows` are row numbers, and no mask."""
        if isinstance(rows, slice):
            return type(self)(*(tensor[rows] for tensor in self._tensors()))
        return type(self)(*(tensor.index_select(0, rows) for tensor in self._tensors()))

    def __add__(self, other: Self) -> Self:
        return self.cat([self, other])

    @classmethod
    def cat(cls, tables: Sequence[Self]) -> Self:
        return cls(*map(torch.cat, zip(*(table._tensors() for table in tables), strict=True)))

    def detach(self) -> Self:
        return type(self)(*(tensor.detach() for tensor in self._tensors()))

    def blank(self, count: int) -> Self:
        """`count` rows of zeros."""
        return type(self)(*(t.new_zeros(count, *t.shape[1:]) for t in self._tensors()))

    def _tensors(self) -> list[Tensor]:
        return list(vars(self).values())


@dataclass
class Mentions(Rows):
    vector: Tensor  # (mentions, dim)
    score: Tensor  # (mentions,), the paper's s_m
    place: Tensor  # (mentions, fields of Place)
    keys: Tensor  # (mentions, keys), see `string_match`


@dataclass
class Entities(Rows):
    """All that is remembered of an entity. No column grows with its number of mentions."""

    vector: Tensor  # (entities, dim)
    weight: Tensor  # (entities,), what the gate has let in so far
    size: Tensor  # (entities,)
    last_vector: Tensor  # (entities, dim)
    last_place: Tensor  # (entities, fields of Place)
    last_keys: Tensor  # (entities, keys)
    sketch: Tensor  # (entities, buckets), see `string_match`
