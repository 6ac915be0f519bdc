"""Who is about at each point of a story, going by names alone.

A pronoun's link says less: over a novel, a "he" drifts to a much-mentioned man who has long left.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable
from math import exp

# Words, over which the weight of a name falls to about a third.
_SIGHT_FADES, _TOPIC_FADES, _SCENE_FADES = 150, 500, 600
_JUST_NOW = 100


class Stage:
    def __init__(self, names: Iterable[tuple[int, int]]) -> None:
        """Each name is its first word and its entity."""
        self._names = sorted(names)

    def just_seen(self, word: int) -> dict[int, float]:
        """From 0 to 1, for those who are named shortly before this word."""
        return self._presence(word, word, word, _SIGHT_FADES)

    def about(self, first: int, last: int) -> dict[int, float]:
        """The same, for those who are named in the pages around these words."""
        return self._presence(first, last, last + 4 * _SCENE_FADES, _SCENE_FADES)

    def uses(self, word: int) -> defaultdict[int, float]:
        """How often each comes up in the pages around this word, the nearer counting more."""
        uses: defaultdict[int, float] = defaultdict(float)
        for place, entity in self._between(word - 4 * _TOPIC_FADES, word + 4 * _TOPIC_FADES):
            uses[entity] += exp(-abs(place - word) / _TOPIC_FADES)
        return uses

    def has_just_named(self, entity: int, word: int) -> bool:
        return any(entity == named for _, named in self._between(word - _JUST_NOW, word))

    def _presence(self, first: int, last: int, end: int, fades: int) -> dict[int, float]:
        absence: defaultdict[int, float] = defaultdict(lambda: 1.0)
        for word, entity in self._between(first - 4 * fades, end):
            absence[entity] *= 1 - 0.5 * exp(-max(first - word, word - last, 0) / fades)
        return {entity: 1 - value for entity, value in absence.items()}

    def _between(self, start: int, end: int) -> list[tuple[int, int]]:
        low, high = (bisect_left(self._names, (edge,)) for edge in (start, end))
        return self._names[low:high]
