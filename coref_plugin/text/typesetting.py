"""What typists and typesetters do to running text: broken words, dashes, bare headings, URLs."""

import re
from collections.abc import Iterator
from itertools import pairwise

from coref_plugin.text.dictionary import frequency
from coref_plugin.text.english.words import is_a
from coref_plugin.text.rewriting import BREAK, Edit

_URL = re.compile(r"(<)?\b(?:(?:https?|s?ftp|file)://|www\.(?=\w))[^\s<>\"“”—]+(?(1)>?)", re.I)
_AFTER_URL = ".,;:!?'’*"
_BRACKETS = {")": "(", "]": "["}
_DASH = re.compile(r"(?<![-<])(?<!<!)---?(?![->])")
_LINE_END_HYPHEN = re.compile(r"(?<=\w)([-\xad])[ \t]*\n[ \t\f]*(?=(\w+))|\xad")
_LAST_WORD = re.compile(r"(-?)(\w+)\Z")
_WORD = re.compile(r"\w+(?:-\w+)*")
_LINE = re.compile(r"\S[^\n]*")
_LONGEST_WORD = 40
_LONGEST_HEADING = 60
# Uses in a million words from which half of a broken word counts as a word of its own.
_OWN_WORD = 0.5
_PREFIXES = ("co", "ex", "non", "pre", "re")


def edits(text: str, language: str) -> Iterator[Edit]:
    yield from _urls(text)
    yield from _dashes(text)
    yield from _broken_words(text, language)
    yield from _bare_headings(text)


def _urls(text: str) -> Iterator[Edit]:
    for found in _URL.finditer(text):
        url = found[0]
        unopened = {close: url.count(close) - url.count(open) for close, open in _BRACKETS.items()}
        end = len(url)
        while (last := url[end - 1]) in _AFTER_URL or unopened.get(last, 0) > 0:
            unopened[last] = unopened.get(last, 0) - 1
            end -= 1
        yield Edit(found.start(), found.start() + end, " ")


def _dashes(text: str) -> Iterator[Edit]:
    for found in _DASH.finditer(text):
        start, end = found.span()
        before, after = text[start - 1 : start], text[end : end + 1]
        is_option = before == " " and after.islower()  # --verbose
        if not is_option:
            yield Edit(start, end, "–" if before.isdigit() and after.isdigit() else "—")


def _broken_words(text: str, language: str) -> Iterator[Edit]:
    """The halves come together: "exam-ple" without its hyphen, and "well-known" with it."""
    used: set[str] = set()
    for found in _LINE_END_HYPHEN.finditer(text):
        start, end = found.span()
        head = _LAST_WORD.search(text, max(0, start - _LONGEST_WORD), start)
        if found[1] != "-" or head is None:
            yield Edit(start, end)
            continue
        used = used or set(_WORD.findall(text.lower()))
        left, right = head[2], found[2]
        if right in ("and", "or") and not frequency(left + right, language):
            if (left + right).lower() not in used and not left.istitle():
                continue  # "pre- and post-war"
        in_chain = bool(head[1]) or text.startswith("-", end + len(right))
        yield Edit(start, end, "-" if _is_compound(left, right, in_chain, used, language) else "")


def _is_compound(left: str, right: str, in_chain: bool, used: set[str], language: str) -> bool:
    """The text's own spelling elsewhere decides, and then the dictionary's."""
    joined = (left + right).lower()
    if not joined.isalpha():
        return True
    if f"{left}-{right}".lower() in used or joined in used:
        return joined not in used
    if right[0].isupper() and not (left + right).isupper():
        return left not in ("Mc", "Mac")
    if frequency(joined, language):
        return False
    if in_chain or len(left) == 1 or left.lower() in _PREFIXES:  # "mother-in-law", "x-ray"
        return frequency(right, language) > 0
    shortest = 4 if left.istitle() else 2  # the syllables of a name are often short words
    return len(right) >= shortest and all(
        frequency(half, language) >= _OWN_WORD for half in (left, right)
    )


def _bare_headings(text: str) -> Iterator[Edit]:
    """A line with no stop, too short to have been wrapped, above what must open a sentence."""
    for line, below in pairwise(_LINE.finditer(text)):
        heading = line[0].rstrip()
        if len(heading) > _LONGEST_HEADING or not heading[-1].isalnum() or heading[0].islower():
            continue
        opening = below[0].split(maxsplit=1)[0]
        if len(heading) + len(opening) > 0.7 * len(below[0]) or not opening.istitle():
            continue
        closed = ("determiner", "pronoun", "preposition", "conjunction", "quantifier")
        in_capitals = heading.isupper() and len(heading) > 5 and not below[0].isupper()
        if in_capitals or (opening != "I" and is_a(opening, *closed)):
            yield Edit(line.end(), line.end(), BREAK)
