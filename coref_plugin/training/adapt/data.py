"""What the user's documents say about how to train on them."""

import math
import random
from bisect import bisect_left
from itertools import accumulate

from coref_plugin.document import Document
from coref_plugin.errors import CorefError

_DEV_SHARE = 0.2
_MOST_DEV_DOCUMENTS = 50  # they are scored after every epoch
# Corpora that mark singletons have them for over half their entities; others have a few by mistake.
_SINGLETON_SHARE = 0.05


def hold_out(documents: list[Document], seed: int) -> tuple[list[Document], list[Document]]:
    """Train and dev. A fifth of the annotated documents is dev, or the last fifth of a lone one."""
    annotated = [index for index, document in enumerate(documents) if document.clusters]
    if len(annotated) == 1:
        start, end = _cut(documents[annotated[0]])
        return [start, *(document for document in documents if not document.clusters)], [end]
    count = min(max(round(_DEV_SHARE * len(annotated)), 1), _MOST_DEV_DOCUMENTS)
    chosen = set(random.Random(seed).sample(annotated, count))
    train = [document for index, document in enumerate(documents) if index not in chosen]
    return train, [documents[index] for index in sorted(chosen)]


def _cut(document: Document) -> tuple[Document, Document]:
    starts = list(accumulate(map(len, document.sentences), initial=0))
    cut = min(bisect_left(starts, (1 - _DEV_SHARE) * starts[-1]), len(starts) - 2)
    parts = _sentences(document, starts, 0, cut), _sentences(document, starts, cut, len(starts) - 1)
    if not all(part.clusters for part in parts):
        raise CorefError(
            "there is too little annotation to hold any out: add a document, or give --dev"
        )
    return parts


def _sentences(document: Document, starts: list[int], begin: int, stop: int) -> Document:
    low, high = starts[begin], starts[stop]
    clusters = [
        [(first - low, last - low) for first, last in cluster if low <= first and last < high]
        for cluster in document.clusters
    ]
    return Document(
        f"{document.id}_from_word_{low}",
        document.sentences[begin:stop],
        [cluster for cluster in clusters if cluster],
        document.speakers and document.speakers[low:high],
        genre=document.genre,
    )


def marks_singletons(documents: list[Document]) -> bool:
    sizes = [len(cluster) for document in documents for cluster in document.clusters]
    return sizes.count(1) > _SINGLETON_SHARE * len(sizes)


def span_width(documents: list[Document]) -> int:
    """Twice the width that covers 99% of the mentions, as new text will have longer ones."""
    widths = sorted(last - first + 1 for each in documents for first, last in each.mentions)
    return max(2 * widths[math.ceil(0.99 * len(widths)) - 1], 10)


def epochs(documents: list[Document]) -> int:
    """There is one optimiser step a document, so fewer documents need more epochs."""
    return min(max(math.ceil(120 / len(documents)), 5), 30)
