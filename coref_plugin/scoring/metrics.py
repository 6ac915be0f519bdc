"""Each metric as a recall: a numerator and a denominator that add up over documents.

Definitions follow Pradhan et al. (2014), Luo et al. (2014) for BLANC and Moosavi and Strube (2016)
for LEA. No pair of mentions is ever listed, so time is linear apart from CEAF's sparse matching.
"""

from collections import Counter
from collections.abc import Callable, Iterable

import numpy as np

from coref_plugin.scoring.overlap import Overlap

Ratio = tuple[float, float]


def pairs(size: int) -> int:
    return size * (size - 1) // 2


def _pairs_within(sizes: Iterable[int]) -> int:
    return sum(map(pairs, sizes))


def mentions(table: Overlap) -> Ratio:
    return sum(table.shared.values()), sum(table.gold)


def muc(table: Overlap) -> Ratio:
    return sum(n - 1 for n in table.shared.values()), sum(size - 1 for size in table.gold)


def b_cubed(table: Overlap) -> Ratio:
    return sum(n * n / table.gold[g] for (g, _), n in table.shared.items()), sum(table.gold)


def lea(table: Overlap) -> Ratio:
    """A singleton has one link, to itself, which is found only by the same singleton."""
    found = 0.0
    for (g, p), n in table.shared.items():
        size = table.gold[g]
        found += size * pairs(n) / pairs(size) if size > 1 else table.predicted[p] == 1
    return found, sum(table.gold)


def exact_match(table: Overlap) -> Ratio:
    """Clusters that are right in full: the score of the SARA corpus."""
    same = sum(n == table.gold[g] == table.predicted[p] for (g, p), n in table.shared.items())
    return same, len(table.gold)


def links(table: Overlap) -> Ratio:
    """BLANC's first half: pairs of mentions that corefer."""
    return _pairs_within(table.shared.values()), _pairs_within(table.gold)


def non_links(table: Overlap) -> Ratio:
    """BLANC's second half: pairs that do not corefer, by inclusion and exclusion."""
    by_gold: Counter[int] = Counter()
    by_predicted: Counter[int] = Counter()
    for (g, p), n in table.shared.items():
        by_gold[g] += n
        by_predicted[p] += n
    apart_in_both = (
        pairs(by_gold.total())
        - _pairs_within(by_gold.values())
        - _pairs_within(by_predicted.values())
        + _pairs_within(table.shared.values())
    )
    return apart_in_both, pairs(sum(table.gold)) - _pairs_within(table.gold)


def ceaf_m(table: Overlap) -> Ratio:
    return _best_alignment(table, lambda n, gold, predicted: n), sum(table.gold)


def ceaf_e(table: Overlap) -> Ratio:
    similarity = _best_alignment(table, lambda n, gold, predicted: 2 * n / (gold + predicted))
    return similarity, len(table.gold)


def _best_alignment(table: Overlap, similarity: Callable[[int, int, int], float]) -> float:
    """The greatest total similarity of a one-to-one pairing of clusters."""
    # SciPy is slow to import, and `coref` imports this module for every subcommand.
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import min_weight_full_bipartite_matching

    if not table.shared:
        return 0.0
    weights = [
        similarity(n, table.gold[g], table.predicted[p]) for (g, p), n in table.shared.items()
    ]
    rows, columns = np.array(list(table.shared), dtype=np.int32).T
    # The solver matches every row and reads a zero as no edge. So each gold cluster gets a spare
    # column that stands for staying unmatched, and all weights are raised by one. They are also
    # scaled to whole numbers, because rounding errors can keep the solver from ever finishing.
    size, width = len(table.gold), len(table.predicted)
    spare = np.arange(size, dtype=np.int32)
    scaled = np.rint((np.concatenate([weights, np.zeros(size)]) + 1) * 2**30)
    edges = np.concatenate([rows, spare]), np.concatenate([columns, width + spare])
    _, partner = min_weight_full_bipartite_matching(
        csr_array((scaled, edges), shape=(size, width + size)), maximize=True
    )
    return float(np.sum(weights, where=partner[rows] == columns))
