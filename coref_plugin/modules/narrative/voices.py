"""How each character talks, going by the turns whose "said X" names them."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from math import log, sqrt

from coref_plugin.modules.narrative.turns import Turn

_SMOOTHING = 1000  # words of everyone's talk that are added to each character's
_ENOUGH = 50  # turns with a name, from which someone who has none can be taken for silent


class Voices:
    """A short text has too few such turns to say anything, and both measures stay near 0."""

    def __init__(self, turns: Sequence[Turn]) -> None:
        self._all = Counter(word for turn in turns for word in turn.words)
        self._own: defaultdict[int, Counter[str]] = defaultdict(Counter)
        named = [(t.tagged_by_name, t.words) for t in turns if t.tagged_by_name is not None]
        for entity, words in named:
            self._own[entity].update(words)
        self._total = self._all.total()
        self._totals = {entity: words.total() for entity, words in self._own.items()}
        self._evidence = min(len(named) / _ENOUGH, 1.0)

    def silence(self, entity: int) -> float:
        """From 0 to 1. Dogs, and people who are only talked of, never have a "said"."""
        return self._evidence * (entity not in self._own)

    def likeness(self, turn: Turn, entity: int) -> float:
        """The log odds of naive Bayes, damped for length since words are not independent."""
        if entity not in self._own:
            return 0.0
        own, size, odds = self._own[entity], self._totals[entity] + _SMOOTHING, 0.0
        for word in turn.words:
            if share := (self._all[word] - 1) / self._total:
                odds += log((own[word] / share + _SMOOTHING) / size)
        return odds / sqrt(len(turn.words) + 5)
