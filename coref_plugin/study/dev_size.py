"""Replays early stopping on subsets of dev, to show how few dev documents would have done."""

from collections.abc import Sequence

import numpy as np

from coref_plugin.errors import CorefError
from coref_plugin.scoring.counts import Counts, measure
from coref_plugin.study.spec import Json


def chosen_epoch(scores: Sequence[float] | Counts, patience: int | None) -> int:
    """The first best epoch, among those that run before patience is out, as in the trainer."""
    best = 0
    for epoch, score in enumerate(scores):
        if score > scores[best]:
            best = epoch
        if patience is not None and epoch - best >= patience:
            break
    return best


def check_sizes(sizes: Sequence[int], documents: int) -> None:
    if max(sizes) > documents:
        raise CorefError(f"`dev_sizes` goes up to {max(sizes)}, but dev has {documents} documents")


def replay(
    dev: Counts, test: Counts, metric: str, sizes: Sequence[int], samples: int, patience: int | None
) -> list[Json]:
    """For each size, and for all of dev: the test F1 of the epochs that its subsets choose.

    `dev` and `test` are counts of shape (epochs, documents, ...). `agreement` is the number of
    subsets that choose the same epoch as all of dev.
    """
    documents = dev.shape[1]
    test_f1 = measure(test.sum(1), metric)[:, 2]

    def choose(subset: Sequence[int]) -> int:
        return chosen_epoch(measure(dev[:, sorted(subset)].sum(1), metric)[:, 2], patience)

    best = choose(range(documents))
    rows = []
    for size in sorted({*sizes, documents}):
        # Seeded by size alone, so that every cell of a study draws the same subsets.
        random = np.random.default_rng(size)
        epochs = [choose(random.permutation(documents)[:size].tolist()) for _ in range(samples)]
        rows.append(
            {
                "dev_documents": size,
                "samples": samples,
                "mean": float(test_f1[epochs].mean()),
                "deviation": float(test_f1[epochs].std()),
                "agreement": epochs.count(best),
            }
        )
    return rows
