"""Pairs each gold document with its prediction, or says why that cannot be done."""

from collections.abc import Iterable
from itertools import zip_longest

from coref_plugin.document import Document
from coref_plugin.errors import CorefError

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
                f"{expected} and the prediction has {found}; predict on the gold file itself"
            )
