"""Someone who has been away for pages comes back by name, and not as "her father".

The linker learns from short documents. In a novel it has hundreds of entities to choose from, and
one of those that have long left will often score above 0 by chance. A "he" or "she" is left to it:
a talk may turn to someone without ever naming them.
"""

from collections import defaultdict
from collections.abc import Sequence
from math import log2

import numpy

from coref_plugin.document import Span
from coref_plugin.text.english.person_names import gender_of, parsed
from coref_plugin.text.english.words import is_a

_AWAY = 300  # words without a mention
_COST = 2.0  # logits, each time that the absence doubles
_CROWD = 100  # entities in memory, below which chance has less room and the cost is less


class Absences:
    """Of the entities in memory that have a name and a gender. Spans index a segment's `words`."""

    def __init__(self) -> None:
        self._names: defaultdict[int, set[str]] = defaultdict(set)
        self._people: set[int] = set()

    def costs(
        self, words: list[str], spans: Sequence[Span], entities: list[int], idle: list[int]
    ) -> numpy.ndarray:
        """(spans, entities), to take from the scores. `idle` is in words, for those in memory."""
        names = {word.lower() for word in words if word[:1].isupper()}
        cost = _COST * min(len(idle) / _CROWD, 1)
        costs = [0.0] * len(entities)
        for column, (entity, away) in enumerate(zip(entities, idle)):
            if away > _AWAY and entity in self._people and entity in self._names:
                if names.isdisjoint(self._names[entity]):
                    costs[column] = cost * log2(away / _AWAY)
        pays = [not (a == b and is_a(words[a], "masculine", "feminine")) for a, b in spans]
        return numpy.outer(pays, costs)

    def record(self, words: list[str], spans: Sequence[Span], entities: Sequence[int]) -> None:
        for (first, last), entity in zip(spans, entities, strict=True):
            if gender_of(mention := words[first : last + 1]):
                self._people.add(entity)
            if name := parsed(mention):
                self._names[entity].update(name.words)

    def keep(self, entities: set[int]) -> None:
        """Forget all other entities."""
        self._people &= entities
        for entity in self._names.keys() - entities:
            del self._names[entity]
