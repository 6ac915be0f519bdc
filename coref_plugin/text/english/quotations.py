"""Where the paragraphs and the quotations of a document lie, in words."""

import re
from collections.abc import Container, Iterator, Sequence
from itertools import accumulate, pairwise

from coref_plugin.document import Document, Span

_CLOSERS = {'"': '"”', "“": '”"', "‘": "’'", "'": "’'", "«": "»", "``": "''"}
_MARKS = {*_CLOSERS, *"".join(_CLOSERS.values()), *_CLOSERS.values()}
_LINE_END = re.compile(r"\r\n?|\n")


def paragraph_starts(document: Document) -> set[int]:
    """After a blank line; or else where a sentence has a quotation that may be a new turn."""
    words, text = document.words, document.text or ""
    gaps = pairwise(document.offsets or ()) if _LINE_END.search(text) else ()
    breaks = {n: len(_LINE_END.findall(text, a[1], b[0])) for n, (a, b) in enumerate(gaps, 1)}
    starts = {0, *(word for word, count in breaks.items() if count > 1)}
    if len(starts) > 1:
        return starts
    sentences = list(accumulate(map(len, document.sentences), initial=0))
    for start in sentences[1:]:
        if start < len(words) and words[start] in _CLOSERS:
            follows_another = words[start - 1] in _CLOSERS[words[start]]
            if follows_another or breaks.get(start):
                starts.add(start)
    return starts if document.offsets else starts | _after_narration(words, sentences, starts)


def _after_narration(words: Sequence[str], sentences: list[int], starts: set[int]) -> set[int]:
    """Tokens that come without their text show no paragraphs, so narration has to end a turn."""
    quoted = {word for (a, b), _ in quotations(words, starts) for word in range(a, b + 1)}
    speech = [(a, not quoted.isdisjoint(range(a, b))) for a, b in pairwise(sentences)]
    return {start for (_, before), (start, own) in pairwise(speech) if own and not before}


def quotations(words: Sequence[str], starts: Container[int]) -> Iterator[tuple[Span, bool]]:
    """Each outermost one with its marks, and whether it is closed before the next of `starts`."""
    opened = None
    for index, word in enumerate(words):
        if opened is not None and index in starts:
            yield (opened, index - 1), False
            opened = None
        if word not in _MARKS:
            continue
        previous = words[index - 1] if index and index not in starts else ""
        is_apostrophe = word in ("'", "’") and previous.endswith(("s", "in"))
        if opened is not None and word in _CLOSERS[words[opened]] and not is_apostrophe:
            yield (opened, index), True
            opened = None
        elif opened is None and word in _CLOSERS and not is_apostrophe:
            opened = None if word == '"' and previous.isdigit() else index  # inches
