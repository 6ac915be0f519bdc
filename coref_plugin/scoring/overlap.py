"""The contingency table of two clusterings, from which every metric is counted."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, get_args

from coref_plugin.document import Span
from coref_plugin.errors import CorefError

Singletons = Literal["count", "drop", "drop-predicted"]
"""One-mention clusters are counted, dropped from both sides, or dropped from the prediction."""

SINGLETON_SETTINGS: tuple[Singletons, ...] = get_args(Singletons)

Clusters = list[list[Span]]


def singleton_setting(singletons: bool | str) -> Singletons:
    """Check a setting. True stands for "count" and False for "drop"."""
    if isinstance(singletons, bool):
        return "count" if singletons else "drop"
    for setting in SINGLETON_SETTINGS:
        if singletons == setting:
            return setting
    raise CorefError(f"singletons is {singletons!r}; use one of {', '.join(SINGLETON_SETTINGS)}")


def scored_clusters(
    gold: Clusters, predicted: Clusters, singletons: bool | str
) -> tuple[Clusters, Clusters]:
    """Both sides as they are scored: partitions, less the singletons that the setting drops."""
    setting = singleton_setting(singletons)
    return (
        _partition(gold, smallest=2 if setting == "drop" else 1),
        _partition(predicted, smallest=1 if setting == "count" else 2),
    )


def _partition(clusters: Iterable[Sequence[Span]], smallest: int) -> Clusters:
    """A repeated span stays in its first cluster, as in the CoNLL reference scorer."""
    seen: set[Span] = set()
    kept = []
    for cluster in clusters:
        fresh = {(first, last) for first, last in cluster} - seen
        seen |= fresh
        if len(fresh) >= smallest:
            kept.append(sorted(fresh))
    return kept


def cluster_of(clusters: Clusters) -> dict[Span, int]:
    return {span: index for index, cluster in enumerate(clusters) for span in cluster}


@dataclass(frozen=True, slots=True)
class Overlap:
    """Cluster sizes, and how many mentions each gold and predicted cluster share, if any."""

    gold: list[int]
    predicted: list[int]
    shared: dict[tuple[int, int], int]

    @classmethod
    def of(cls, gold: Clusters, predicted: Clusters) -> "Overlap":
        owner = cluster_of(predicted)
        shared = Counter(
            (index, owner[span]) for span, index in cluster_of(gold).items() if span in owner
        )
        return cls([len(cluster) for cluster in gold], [len(c) for c in predicted], shared)

    def swapped(self) -> "Overlap":
        """Precision is the recall of the swapped table."""
        return Overlap(self.predicted, self.gold, {(p, g): n for (g, p), n in self.shared.items()})
