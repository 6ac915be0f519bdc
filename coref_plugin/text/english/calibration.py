"""The chance that a mention's replacement by its cluster's name is right.

The product of a chain's links is too low for the subject of a text, since a slip along the chain
mostly leads back to the same entity. It is too high for a cluster of many unlike descriptions.
"""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from math import exp, log
from operator import mul
from typing import NamedTuple

from coref_plugin.document import CharSpan
from coref_plugin.text.english.chains import name_confidences
from coref_plugin.text.english.names import short_form
from coref_plugin.text.english.words import is_a

_REACH = 5000  # characters, about a text of GUM: a whole book must not count for more
_SUREST = 0.999


class Evidence(NamedTuple):
    """The inputs of a logistic regression."""

    chain: float
    """The log-odds of `name_confidences`."""
    mentions: float
    """The log of the number of its entity's mentions nearby."""
    wordings: float
    """The log of the number of different names and descriptions among those before it."""
    length: float
    """The log of how much text there is nearby, as a share of the most that there can be."""
    constant: float = 1.0


# What `benchmarks/calibration.py` prints for `english`.
_WEIGHTS = Evidence(chain=0.67, mentions=0.82, wordings=-0.73, length=-0.28, constant=-0.33)


def calibrated(text: str, cluster: Sequence[CharSpan], links: Sequence[float]) -> list[float]:
    """As `name_confidences`, whose 0 and 1 stand: rules have settled those."""
    found = name_confidences(text, cluster, links)
    for at, signs in evidence(text, cluster, found):
        found[at] = 1 / (1 + exp(-sum(map(mul, _WEIGHTS, signs))))
    return found


def evidence(
    text: str, cluster: Sequence[CharSpan], chains: Sequence[float]
) -> Iterator[tuple[int, Evidence]]:
    """For each mention whose chain is in doubt, with its place in `cluster`."""
    starts = [start for start, _ in cluster]
    wordings = [short_form(text[start:end]).casefold() for start, end in cluster]
    pronouns = {each for each in set(wordings) if is_a(each, "pronoun")}
    for at, (start, chain) in enumerate(zip(starts, chains, strict=True)):
        if 0 < chain < 1:
            low, high = (bisect_left(starts, start + step) for step in (-_REACH, _REACH))
            unlike = len(set(wordings[low:at]) - pronouns) or 1
            length = (min(start, _REACH) + min(len(text) - start, _REACH)) / (2 * _REACH)
            counts = map(log, (high - low, unlike, length))
            yield at, Evidence(_log_odds(chain), *counts)


def _log_odds(probability: float) -> float:
    bounded = min(max(probability, 1 - _SUREST), _SUREST)
    return log(bounded / (1 - bounded))
