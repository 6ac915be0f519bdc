"""Who is about at each point of a story, going by names alone.

A pronoun's link says less: over a novel, a "he" drifts to a much-mentioned man who has long left.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable
from math import exp

_FADES = 150  # words, over which the weight of a name falls to about a third
_REACH = 4 * _FADES
_TOPIC_FADES = 500  # one is talked of for longer than one is seen
_JUST_NOW = 100


class Stage:
    def __init__(self, names: Iterable[tuple[int, int]]) -> None:
        """Each name is its first word and its entity."""
        self._names = sorted(names)

    def presence(self, first: int, last: int) -> dict[int, float]:
        """From 0 to 1, for those who are named near these words."""
        absence: defaultdict[int, float] = defaultdict(lambda: 1.0)
        for word, entity in self._between(first - _REACH, last + _REACH):
            absence[entity] *= 1 - 0.5 * exp(-max(first - word, word - last, 0) / _FADES)
        return {entity: 1 - value for entity, value in absence.items()}

    def uses(self, word: int) -> defaultdict[int, float]:
        """How often each comes up in the pages around this word, the nearer counting more."""
        uses: defaultdict[int, float] = defaultdict(float)
        for place, entity in self._between(word - 4 * _TOPIC_FADES, word + 4 * _TOPIC_FADES):
            uses[entity] += exp(-abs(place - word) / _TOPIC_FADES)
        return uses

    def has_just_named(self, entity: int, word: int) -> bool:
        return any(entity == named for _, named in self._between(word - _JUST_NOW, word))

    def _between(self, start: int, end: int) -> list[tuple[int, int]]:
        low, high = (bisect_left(self._names, (edge,)) for edge in (start, end))
        return self._names[low:high]
