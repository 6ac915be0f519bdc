"""One set of words for a gold document and a prediction that split the same text differently.

Positions count the characters that are not whitespace. So they agree between a raw text and its
words, and between two texts whose line ends or spaces differ.
"""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import accumulate, pairwise
from typing import NamedTuple

from coref_plugin.document import CharSpan, Document, Span
from coref_plugin.formats.columns.kept import multiword_tokens
from coref_plugin.text.treebank import unescaped

_QUOTES = str.maketrans("“”„‘’`", "\"\"\"'''")


class Characters(NamedTuple):
    text: str
    """Without whitespace."""
    words: list[CharSpan]


def spellings(document: Document) -> Iterator[Characters]:
    """By its text, its words, its words without the Penn Treebank's escapes, and its tokens."""
    if document.text is not None and document.offsets is not None:
        text = document.text.replace("\ufeff", " ")
        before = list(accumulate((not character.isspace() for character in text), initial=0))
        spans = [(before[start], before[end]) for start, end in document.offsets]
        yield Characters("".join(text.split()).translate(_QUOTES), spans)
    words = ["".join(word.split()) for word in document.words]
    for spelt in words, list(map(unescaped, words)):
        ends = accumulate(map(len, spelt), initial=0)
        yield Characters("".join(spelt).translate(_QUOTES), list(pairwise(ends)))
    if tokens := list(multiword_tokens(document)):
        yield _by_tokens(words, tokens)


def _by_tokens(words: list[str], tokens: list[tuple[int, int, str]]) -> Characters:
    """Where a token is not just its words in a row, as "del" is not, each stands for all of it."""
    spelt, firsts = words.copy(), list(range(len(words)))
    for first, size, token in tokens:
        if 0 < size <= len(words) - first and "".join(words[first : first + size]) != token:
            spelt[first : first + size] = ["".join(token.split()), *[""] * (size - 1)]
            firsts[first : first + size] = [first] * size
    spans = list(pairwise(accumulate(map(len, spelt), initial=0)))
    return Characters("".join(spelt).translate(_QUOTES), [spans[first] for first in firsts])


def aligned(gold: Document, predicted: Document) -> tuple[Document, Document] | None:
    """Both over the gold words, split where a predicted mention ends inside one.

    None if the two are not the same text.
    """
    responses = {spelling.text: spelling for spelling in reversed(list(spellings(predicted)))}
    key = next((spelling for spelling in spellings(gold) if spelling.text in responses), None)
    if key is None or not key.text:
        return None
    response = responses[key.text]
    edges = {0, len(key.text), *(edge for word in key.words for edge in word)}
    for first, last in predicted.mentions:
        edges |= {response.words[first][0], response.words[last][1]}
    cuts = sorted(edges)
    words = [key.text[start:end] for start, end in pairwise(cuts)]
    firsts = accumulate(map(len, gold.sentences), initial=0)
    starts = {bisect_left(cuts, key.words[first][0]) for first in firsts if first < len(key.words)}
    sentences = [words[start:stop] for start, stop in pairwise(sorted({0, *starts, len(words)}))]

    def moved(document: Document, spelling: Characters) -> Document:
        def span(first: int, last: int) -> Span:
            start = min(bisect_left(cuts, spelling.words[first][0]), len(words) - 1)
            return start, max(start, bisect_left(cuts, spelling.words[last][1]) - 1)

        clusters = [[span(*mention) for mention in cluster] for cluster in document.clusters]
        return Document(gold.id, sentences, clusters)

    return moved(gold, key), moved(predicted, response)
