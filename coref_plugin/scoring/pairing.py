"""Pairs each gold document with its prediction, or says why that cannot be done."""

import logging
from collections.abc import Iterable
from dataclasses import replace
from itertools import zip_longest

from coref_plugin.document import Document
from coref_plugin.errors import CorefError
from coref_plugin.formats.clusters import merged, repeats
from coref_plugin.formats.source import OnBad, skipping
from coref_plugin.scoring.alignment import aligned, spellings

logger = logging.getLogger(__name__)

Pair = tuple[Document, Document]


def pair_documents(
    gold: Iterable[Document],
    predicted: Iterable[Document],
    *,
    check_words: bool = True,
    on_bad: OnBad | None = None,
) -> list[Pair]:
    """Match by id, or else by text, in gold order. Both of a pair come back with the same words.

    With `on_bad`, a document that has no counterpart is reported to it and left out.
    """
    keys, responses = _by_id(gold, "gold"), _by_id(predicted, "predicted")
    if not keys:
        raise CorefError("there is no gold document to score against")
    responses = _renamed_by_text(keys, responses) or responses
    faults = [
        f"{len(ids)} {what}: {', '.join(map(repr, ids[:3]))}{', ...' if ids[3:] else ''}"
        for what, ids in (
            ("missing from the prediction", [name for name in keys if name not in responses]),
            ("missing from the gold", [name for name in responses if name not in keys]),
        )
        if ids
    ]
    if faults:
        with skipping(on_bad):
            raise CorefError(f"the two sides must hold the same document ids; {'; '.join(faults)}")
    pairs = []
    for key, response in (
        (key, responses[name]) for name, key in keys.items() if name in responses
    ):
        with skipping(on_bad):
            pairs.append(_over_the_same_words(key, response) if check_words else (key, response))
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


def _renamed_by_text(
    keys: dict[str, Document], responses: dict[str, Document]
) -> dict[str, Document] | None:
    """The predictions under their gold's ids, if the ids differ but the texts are the same.

    Many tools keep no ids, so their documents are known by their places in the file.
    """
    if len(keys) != len(responses) or keys.keys() == responses.keys():
        return None
    names: dict[str, list[str]] = {}
    for name, key in keys.items():
        for text in {spelling.text for spelling in spellings(key)}:
            names.setdefault(text, []).append(name)
    renamed: dict[str, Document] = {}
    for response in responses.values():
        fitting = (name for each in spellings(response) for name in names.get(each.text, []))
        if (free := next((name for name in fitting if name not in renamed), None)) is None:
            return None
        renamed[free] = response
    logger.warning("the ids of gold and prediction differ, so documents were matched by their text")
    return renamed


def _over_the_same_words(gold: Document, predicted: Document) -> Pair:
    differences = (
        (index, words)
        for index, words in enumerate(zip_longest(gold.words, predicted.words))
        if words[0] != words[1]
    )
    if (difference := next(differences, None)) is None:
        return gold, predicted
    if pair := aligned(gold, predicted):
        return pair
    index, words = difference
    expected, found = ("no more words" if word is None else repr(word) for word in words)
    raise CorefError(
        f"the texts of document {gold.id!r} differ, and their words first do at word {index} "
        f"(from 0): the gold has {expected} and the prediction has {found}; predict on the gold "
        "file itself, or give `coref score` --like-reference to compare by position alone"
    )
