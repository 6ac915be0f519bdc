"""Checking offsets against the words that an annotation quotes.

Tools count differently: some in UTF-16 units, some a BOM too, and a file's line ends may have
changed since it was labelled. The quotes show which count was used.
"""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from coref_plugin.document import CharSpan
from coref_plugin.formats.source import Source

ASTRAL = re.compile("[\U00010000-\U0010ffff]")
# Chinese and Japanese have no spaces to show where a word ends.
WITHIN_WORD = re.compile(r"(?<=[^\W\u3040-\u9fff])[^\W\u3040-\u9fff]")


@dataclass
class Quote:
    line: int
    parts: list[CharSpan]
    words: str | None
    """None where the tool saved offsets alone."""
    may_be_partial: bool = False
    """The tool may have widened the span to whole words after it took the quote."""


def from_utf16(text: str) -> Callable[[int], int]:
    """A function from offsets in UTF-16 units to offsets in characters."""
    pairs = [found.start() + count for count, found in enumerate(ASTRAL.finditer(text))]
    return lambda offset: offset - bisect_left(pairs, offset)


def to_utf16(text: str) -> Callable[[int], int]:
    pairs = [found.start() for found in ASTRAL.finditer(text)]
    return lambda offset: offset + bisect_left(pairs, offset)


def place(text: str, quotes: list[Quote], source: Source) -> tuple[str, list[CharSpan]]:
    """The text as it was labelled, and each quote's slice from its first part to its last."""
    tries: list[tuple[list[Quote], str, Callable[[int], int]]] = []
    for version, convert in _counts(text):
        wrong = [quote for quote in quotes if not _fits(quote, version, convert)]
        tries.append((wrong, version, convert))
        if not wrong:
            break
    tries.sort(key=lambda tried: len(tried[0]))
    for wrong, version, convert in tries:
        if all(_is_partial(quote, version, convert) for quote in wrong):
            spans = [(min(quote.parts)[0], max(end for _, end in quote.parts)) for quote in quotes]
            placed = [(convert(start), convert(end)) for start, end in spans]
            moved = sum(one != other for one, other in zip(spans, placed))
            source.changes["offsets moved that counted UTF-16 units or a BOM"] += moved
            source.changes["spans read whole whose quote is only a part of them"] += len(wrong)
            return version, placed
    wrong, version, convert = tries[0]
    quote = next(quote for quote in wrong if not _is_partial(quote, version, convert))
    start, end = quote.parts[0]
    cause = f"characters {start} to {end} of the text are {text[start:end][:40]!r}"
    if quote.words is None:
        cause = f"characters {start} to {end} are not a slice of a text of {len(text)}"
    else:
        cause += f", not {quote.words[:40]!r}; has the text changed since it was labelled?"
    raise source.error(quote.line, cause)


def _counts(text: str) -> Iterator[tuple[str, Callable[[int], int]]]:
    unix = text.replace("\r\n", "\n")
    old_mac = unix.replace("\r", "\n")
    for version in dict.fromkeys([text, unix, old_mac.replace("\n", "\r\n")]):
        for convert in int, from_utf16(version):
            yield version, convert
            yield version, _after_bom(convert)


def _after_bom(convert: Callable[[int], int]) -> Callable[[int], int]:
    return lambda offset: convert(max(offset - 1, 0))


def _fits(quote: Quote, text: str, convert: Callable[[int], int]) -> bool:
    parts = [(convert(start), convert(end)) for start, end in quote.parts]
    if not all(0 <= start < end <= len(text) for start, end in parts):
        return False
    found = (text[start:end] for start, end in parts)
    return quote.words is None or _bare("".join(found)) == _bare(quote.words)


def _is_partial(quote: Quote, text: str, convert: Callable[[int], int]) -> bool:
    """Whether the span is whole words, and the quote lies within them."""
    start, end = map(convert, quote.parts[0])
    if not (quote.may_be_partial and 0 <= start < end <= len(text)):
        return False
    cuts_a_word = any(WITHIN_WORD.match(text, edge) for edge in (start, end))
    return not cuts_a_word and _bare(quote.words or "") in _bare(text[start:end])


def _bare(words: str) -> str:
    """Without whitespace, which tools quote in their own ways: Label Studio writes out `\\n`."""
    return re.sub(r"\\[nr]|[\s\ufeff]", "", words)
