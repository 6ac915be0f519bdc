"""Scores over many documents."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from coref_plugin.document import Document
from coref_plugin.scoring.counts import Counts, count_clusters, summarise
from coref_plugin.scoring.pairing import Pair, pair_documents


def count_pairs(pairs: Iterable[Pair], singletons: bool | str = True) -> Counts:
    """One row of counts a document, so that any subset's counts are a sum over the first axis."""
    return np.stack(
        [count_clusters(gold.clusters, guess.clusters, singletons) for gold, guess in pairs]
    )


def score(
    gold: Iterable[Document], predicted: Iterable[Document], *, singletons: bool | str = True
) -> dict[str, Any]:
    """What `coref score --json` prints. Documents are matched by id and must have the same text.

    `singletons` is "count" (or True), "drop" (or False) or "drop-predicted".
    """
    return summarise(count_pairs(pair_documents(gold, predicted), singletons).sum(0))
