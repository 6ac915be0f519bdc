"""Spans that users give, checked; and the text that spans of words refer to."""

from collections.abc import Sequence
from dataclasses import replace
from operator import index

from coref_plugin.document import CharSpan, Document, Span
from coref_plugin.errors import CorefError


def _pair(span: Sequence[int]) -> tuple[int, int]:
    try:
        left, right = span
        return index(left), index(right)
    except (TypeError, ValueError):
        raise CorefError(f"a span is a pair of whole numbers, not {span!r}") from None


def checked_bounds(text: str, span: Sequence[int]) -> CharSpan:
    start, end = _pair(span)
    if not 0 <= start < end <= len(text):
        raise CorefError(f"[{start}, {end}] is not a slice of a text of {len(text)} characters")
    return start, end


def checked_slice(text: str, span: Sequence[int]) -> CharSpan:
    """A slice of `text`, without the white space at its edges."""
    start, end = checked_bounds(text, span)
    mention = text[start:end]
    if mention.isspace():
        raise CorefError(f"the span [{start}, {end}] holds only white space")
    return end - len(mention.lstrip()), start + len(mention.rstrip())


def checked_span(length: int, span: Sequence[int]) -> Span:
    """The first and last word of a mention, in a document of `length` words."""
    first, last = _pair(span)
    if not 0 <= first <= last < length:
        raise CorefError(f"[{first}, {last}] is not a first and last word among {length} words")
    return first, last


def with_text(document: Document) -> Document:
    """The document itself if it has a text; else one with its words joined by spaces."""
    if document.text is not None:
        return document
    words, offsets, position = document.words, [], 0
    for word in words:
        offsets.append((position, position + len(word)))
        position += len(word) + 1
    return replace(document, text=" ".join(words), offsets=offsets)
