"""Who is about at each point of a story, going by names alone.

A pronoun's link says less: over a novel, a "he" drifts to a much-mentioned man who has long left.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from math import exp

_FADES = 150  # words, over which the weight of a name falls to about a third
_REACH = 4 * _FADES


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

    def latest(self, word: int, reach: int) -> Iterator[int]:
        """Those who are named within `reach` words before, from the nearest."""
        return (entity for _, entity in reversed(self._between(word - reach, word)))

    def _between(self, start: int, end: int) -> list[tuple[int, int]]:
        low, high = (bisect_left(self._names, (edge,)) for edge in (start, end))
        return self._names[low:high]
