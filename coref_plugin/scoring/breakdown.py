"""Where a system gains and loses: scores by kind of link and by document length."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations_with_replacement
from typing import Any

import numpy as np

from coref_plugin.document import Span
from coref_plugin.scoring.counts import Counts, measure, named, recall_precision_f1
from coref_plugin.scoring.mention_types import MENTION_TYPES, mention_types
from coref_plugin.scoring.metrics import pairs
from coref_plugin.scoring.overlap import Clusters, cluster_of, scored_clusters
from coref_plugin.scoring.pairing import Pair

LENGTH_EDGES = (0, 64, 128, 256, 512, 768, 1152)
_LINK_TYPES = tuple(combinations_with_replacement(MENTION_TYPES, 2))


def by_length(lengths: Sequence[int], counts: Counts) -> list[dict[str, Any]]:
    """The CoNLL F1 of the documents in each range of lengths that has any."""
    bins = np.searchsorted(LENGTH_EDGES, lengths, side="right") - 1
    return [
        {
            "min_words": low,
            "max_words": None if high is None else high - 1,
            "documents": int(np.sum(bins == index)),
            "conll": named(measure(counts[bins == index].sum(0), "conll"))["f1"],
        }
        for index, (low, high) in enumerate(
            zip(LENGTH_EDGES, (*LENGTH_EDGES[1:], None), strict=True)
        )
        if index in bins
    ]


def by_link_type(documents: Iterable[Pair]) -> dict[str, dict[str, float]]:
    """Scores over all pairs of coreferent mentions, split by the types of the two."""
    right, gold, predicted = np.zeros((3, len(_LINK_TYPES)))
    for key, response in documents:
        keys, responses = scored_clusters(key.clusters, response.clusters, "drop")
        key_of, response_of = cluster_of(keys), cluster_of(responses)
        types = mention_types(key, key_of.keys() | response_of.keys())
        shared: dict[tuple[int, int], list[Span]] = {}
        for span in key_of.keys() & response_of.keys():
            shared.setdefault((key_of[span], response_of[span]), []).append(span)
        right += _links(list(shared.values()), types)
        gold += _links(keys, types)
        predicted += _links(responses, types)
    scores = recall_precision_f1(np.stack([right, gold, right, predicted], -1))
    return {
        "-".join(link): named(row) | {"gold_links": int(total)}
        for link, row, total in zip(_LINK_TYPES, scores, gold, strict=True)
    }


def _links(clusters: Clusters, types: Mapping[Span, str]) -> list[int]:
    tallies = [Counter(types[span] for span in cluster) for cluster in clusters]
    return [
        sum(pairs(tally[a]) if a == b else tally[a] * tally[b] for tally in tallies)
        for a, b in _LINK_TYPES
    ]
