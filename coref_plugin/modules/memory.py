"""What is carried from one passage to the next, and what is let go."""

from dataclasses import dataclass

import torch
from allennlp.common import FromParams
from torch import Tensor

from coref_plugin.errors import CorefError
from coref_plugin.modules import string_match
from coref_plugin.modules.mentions import Entities, Mentions, Place


@dataclass
class Memory:
    """An entity's id is the number of its first mention in the document."""

    entities: Entities
    ids: Tensor  # (entities,)

    @classmethod
    def empty(cls, like: Mentions) -> "Memory":
        none = like.detach().blank(0)
        whole = none.place[:, 0]
        sketch = string_match.sketch(none.keys)
        entities = Entities(
            none.vector, none.score, whole, none.vector, none.place, none.keys, sketch
        )
        return cls(entities, whole)

    def keep(self, rows: Tensor) -> "Memory":
        return Memory(self.entities[rows], self.ids[rows])


class Eviction(FromParams):
    """Lets entities go between passages. Their clusters stay in the output but cannot grow.

    `singleton_idle` and `entity_idle` are the paper's limits, in subwords since the last mention.
    Past `max_entities`, those that have been idle longest for their size go first, so that a main
    character outlasts a chapter away.
    """

    def __init__(
        self,
        max_entities: int | None = None,
        singleton_idle: int | None = None,
        entity_idle: int | None = None,
    ) -> None:
        if max_entities is not None and max_entities < 1:
            raise CorefError(f"max_entities is {max_entities}; it must be at least 1, or null")
        self.max_entities = max_entities
        self._singleton_idle = singleton_idle
        self._entity_idle = entity_idle

    def __call__(self, memory: Memory, subwords_read: int) -> Memory:
        size = memory.entities.size
        idle = subwords_read - Place.columns(memory.entities.last_place).subword
        stays = torch.ones_like(size, dtype=torch.bool)
        if self._singleton_idle is not None:
            stays &= (size > 1) | (idle <= self._singleton_idle)
        if self._entity_idle is not None:
            stays &= idle <= self._entity_idle
        rows = stays.nonzero().squeeze(1)
        if self.max_entities is not None and len(rows) > self.max_entities:
            ranked = (idle / size)[rows].argsort(stable=True)
            rows = rows[ranked[: self.max_entities]].sort().values
        return memory.keep(rows)
