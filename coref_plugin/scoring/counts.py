"""Counts of one document, and the scores that a sum of such counts gives."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from coref_plugin.scoring import metrics
from coref_plugin.scoring.overlap import Clusters, Overlap, scored_clusters

Counts = NDArray[np.float64]
"""Shape (..., len(ROWS), 4): numerator and denominator of recall, then of precision."""

_RECALLS = (
    metrics.muc,
    metrics.b_cubed,
    metrics.ceaf_e,
    metrics.ceaf_m,
    metrics.lea,
    metrics.mentions,
    metrics.exact_match,
    metrics.links,
    metrics.non_links,
)
ROWS = tuple(recall.__name__ for recall in _RECALLS)
METRICS = ("muc", "b_cubed", "ceaf_e", "ceaf_m", "lea", "blanc", "mentions", "exact_match")
PARTS = ("recall", "precision", "f1")


def no_counts() -> Counts:
    return np.zeros((len(ROWS), 4))


def count_clusters(gold: Clusters, predicted: Clusters, singletons: bool | str = True) -> Counts:
    table = Overlap.of(*scored_clusters(gold, predicted, singletons))
    swapped = table.swapped()
    return np.array([(*recall(table), *recall(swapped)) for recall in _RECALLS], dtype=np.float64)


def _divide(numerator: Counts, denominator: Counts) -> Counts:
    return numerator / np.where(denominator == 0, 1, denominator)


def recall_precision_f1(row: Counts) -> Counts:
    """Shape (..., 4) to (..., 3). Nothing out of nothing is 0, as in the reference scorer."""
    recall, precision = _divide(row[..., 0], row[..., 1]), _divide(row[..., 2], row[..., 3])
    return np.stack([recall, precision, _divide(2 * recall * precision, recall + precision)], -1)


def measure(counts: Counts, metric: str) -> Counts:
    """Recall, precision and F1 of `conll` or one of METRICS, on the last axis."""
    if metric == "conll":
        return np.mean([measure(counts, part) for part in ("muc", "b_cubed", "ceaf_e")], axis=0)
    if metric == "blanc":
        # The mean of the halves in which the gold side has a pair.
        halves = counts[..., [ROWS.index("links"), ROWS.index("non_links")], :]
        present = (halves[..., 1:2] > 0).astype(np.float64)
        return _divide((recall_precision_f1(halves) * present).sum(-2), present.sum(-2))
    return recall_precision_f1(counts[..., ROWS.index(metric), :])


def named(parts: Counts) -> dict[str, float]:
    return dict(zip(PARTS, parts.tolist(), strict=True))


def summarise(counts: Counts) -> dict[str, Any]:
    """The scores of one document's counts, or of a sum of them."""
    conll = named(measure(counts, "conll"))["f1"]
    return {"conll": conll} | {metric: named(measure(counts, metric)) for metric in METRICS}
