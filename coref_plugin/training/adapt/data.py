"""What the user's documents say about how to train on them."""

import logging
import math
import os
import random
from bisect import bisect_left
from itertools import accumulate
from typing import Any

from coref_plugin import formats
from coref_plugin.document import Document
from coref_plugin.errors import CorefError
from coref_plugin.formats.clusters import merged
from coref_plugin.formats.json.jsonl import from_json, to_json
from coref_plugin.training.adapt.history import History, fingerprint

logger = logging.getLogger(__name__)

_DEV_SHARE = 0.2
_MOST_DEV_DOCUMENTS = 50  # they are scored after every epoch
# Corpora that mark singletons have them for over half their entities; others have a few by mistake.
_SINGLETON_SHARE = 0.05


def read(annotated: Any, reading: dict[str, Any]) -> list[Document]:
    items: list[Any] = [annotated] if isinstance(annotated, str | os.PathLike) else list(annotated)
    if all(isinstance(item, Document) for item in items):
        documents, place = [checked(item) for item in items], "the documents"
    else:
        documents = list(formats.read(items, **reading, merge=True))
        place = ", ".join(map(str, items))
    if not any(document.clusters for document in documents):
        raise CorefError(
            f"{place}: no mention is marked, so there is nothing to learn or score. "
            "Annotate some documents first, or correct the output of `coref predict`"
        )
    return documents


def read_raw(paths: Any, reading: dict[str, Any], labelled: list[Document]) -> list[Document]:
    """Without those that are labelled already, so that one folder serves for every round."""
    done = set(map(fingerprint, labelled))
    documents = formats.read(paths, **reading, with_text=True)
    return [document for document in documents if fingerprint(document) not in done]


def checked(document: Document) -> Document:
    """A caller's Document, held to the rules for files, with its clusters merged as a reader's."""
    document = from_json(to_json(document))
    document.clusters = [sorted(cluster) for cluster in merged(document.clusters)]
    return document


def split(
    documents: list[Document], dev: list[Document] | None, history: History, seed: int
) -> tuple[list[Document], list[Document], History]:
    """Train, dev, and the history with this round in it. Dev has nothing that was trained on."""
    cut = set(history.cut)
    if dev is None:
        annotated = [document for document in documents if document.clusters]
        if (
            len(annotated) == 1
            and fingerprint(annotated[0]) not in history.trained | history.held_out
        ):
            cut.add(fingerprint(annotated[0]))
        train, dev = _hold_out(documents, history, cut, seed)
    else:
        train, count = documents, len(dev)
        dev = [document for document in dev if fingerprint(document) not in history.trained | cut]
        if count > len(dev):
            logger.warning(
                "dev documents left out, as the model has trained on them: %d", count - len(dev)
            )
    if not any(document.clusters for document in dev):
        raise CorefError(
            "earlier rounds trained this model on all the annotated documents that it could be "
            "scored on: add new ones, or give others with --dev"
        )
    if not any(document.clusters for document in train):
        raise CorefError("earlier rounds held all these documents out: add some to train on")
    trained, held_out = set(map(fingerprint, train)), set(map(fingerprint, dev))
    if repeated := trained & held_out:
        logger.warning("held-out documents that are also in the training data: %d", len(repeated))
    trained |= history.trained
    return (
        train,
        dev,
        History(trained=trained, held_out=(history.held_out | held_out) - trained, cut=cut),
    )


def _hold_out(
    documents: list[Document], history: History, cut: set[str], seed: int
) -> tuple[list[Document], list[Document]]:
    """What earlier rounds held out, and new annotated documents up to a fifth of all."""
    pieces: list[Document] = []
    chosen, new = set(), []
    for document in documents:
        key = fingerprint(document)
        pieces += _cut(document) if key in cut else [document]
        if key in cut or (document.clusters and key in history.held_out):
            chosen.add(len(pieces) - 1)
        elif document.clusters and key not in history.trained:
            new.append(len(pieces) - 1)
    annotated = sum(bool(document.clusters) for document in documents)
    wanted = min(max(round(_DEV_SHARE * annotated), 1), _MOST_DEV_DOCUMENTS) - len(chosen)
    # A round that adds a few documents to many must still train on half of those it adds.
    room = max(len(new) // 2, not chosen) if history.trained else len(new)
    chosen.update(random.Random(seed).sample(new, max(min(wanted, room, len(new)), 0)))
    train = [document for index, document in enumerate(pieces) if index not in chosen]
    return train, [pieces[index] for index in sorted(chosen)]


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
    """There is one optimiser step a document, so fewer documents need more epochs. Long ones
    teach more in a step."""
    words = sum(len(document.words) for document in documents)
    return min(max(math.ceil(min(120 / len(documents), 150_000 / words)), 5), 30)
