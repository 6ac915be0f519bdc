"""Pairs each gold document with its prediction, or says why that cannot be done."""

import logging
from collections.abc import Iterable
from dataclasses import replace
from itertools import zip_longest

from coref_plugin.document import Document
from coref_plugin.errors import CorefError
from coref_plugin.formats.clusters import merged, repeats

logger = logging.getLogger(__name__)

Pair = tuple[Document, Document]


def pair_documents(
    gold: Iterable[Document], predicted: Iterable[Document], *, check_words: bool = True
) -> list[Pair]:
    """Match by id, in gold order. Sentence breaks may differ; words may not."""
    keys, responses = _by_id(gold, "gold"), _by_id(predicted, "predicted")
    if not keys:
        raise CorefError("there is no gold document to score against")
    faults = [
        f"{len(ids)} {what}: {', '.join(map(repr, ids[:3]))}{', ...' if ids[3:] else ''}"
        for what, ids in (
            ("missing from the prediction", [name for name in keys if name not in responses]),
            ("missing from the gold", [name for name in responses if name not in keys]),
        )
        if ids
    ]
    if faults:
        raise CorefError(f"the two sides must hold the same document ids; {'; '.join(faults)}")
    pairs = [(key, responses[name]) for name, key in keys.items()]
    if check_words:
        for pair in pairs:
            _check_words(*pair)
    return pairs


def settle_repeats(pairs: list[Pair], path: str, merge_gold: bool) -> list[Pair]:
    """Where gold has a span in two clusters, both sides merge such clusters, as training does.

    Any other repeated span is left for the metrics, which keep it in its first cluster.
    """
    settled, joined, left = [], 0, 0
    for gold, predicted in pairs:
        count = repeats(gold.clusters) + repeats(predicted.clusters)
        if merge_gold and repeats(gold.clusters):
            gold, predicted = (replace(d, clusters=merged(d.clusters)) for d in (gold, predicted))
            joined += count
        else:
            left += count
        settled.append((gold, predicted))
    if joined or left:
        logger.warning(
            "%s and its gold repeat spans: %d merged their clusters, %d stayed in the first",
            path,
            joined,
            left,
        )
    return settled


def _by_id(documents: Iterable[Document], side: str) -> dict[str, Document]:
    found: dict[str, Document] = {}
    for document in documents:
        if document.id in found:
            raise CorefError(
                f"two {side} documents have the id {document.id!r}; give each its own id"
            )
        found[document.id] = document
    return found


def _check_words(gold: Document, predicted: Document) -> None:
    for index, words in enumerate(zip_longest(gold.words, predicted.words)):
        if words[0] != words[1]:
            expected, found = ("no more words" if word is None else repr(word) for word in words)
            raise CorefError(
                f"the words of document {gold.id!r} differ at word {index} (from 0): the gold has "
                f"{expected} and the prediction has {found}; predict on the gold file itself, "
                "or give `coref score` --like-reference to compare by position alone"
            )
