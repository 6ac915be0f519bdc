"""Other names that a text gives outright: "the Bank of Japan (BOJ)", "Ada Rey, born Ada Holm"."""

import re
from collections import deque
from collections.abc import Collection, Iterable, Iterator, Sequence

from more_itertools import map_reduce

from coref_plugin.document import Span
from coref_plugin.modules.narrative.phrases import Phrase, phrase_of
from coref_plugin.text.english.words import is_a
from coref_plugin.text.treebank import unescaped

_LONGEST = 6  # tokens between the brackets
_MARKS = frozenset("\"“”'‘’")
_REACH = 30  # tokens between two names
_RENAMING = re.compile(
    r"(\( [^()]* \) )?[,(] (born|née|aka|a\.k\.a\.|((also|better|formerly|now) )?known as|formerly)"
)


def second_names(words: Sequence[str], spans: Collection[Span]) -> Iterator[tuple[Span, Span]]:
    """Each name that follows a "born" or a "known as", with the name that it is another for."""
    names = sorted(span for span in spans if words[span[1]][:1].isupper())
    firsts_to = map_reduce(names, lambda span: span[1], lambda span: span[0])
    for first, last in dict(names).items():
        if first and words[first - 1] in ("born", "née", "aka", "a.k.a.", "as", "formerly"):
            for end in range(first - 1, max(first - _REACH, -1), -1):
                if _RENAMING.fullmatch(" ".join(map(unescaped, words[end + 1 : first]))):
                    # The first name may be a mention only together with the second.
                    own = [(start, end) for start in firsts_to.get(end, ())]
                    own = own or [(start, last) for start in firsts_to[last] if start <= end]
                    if own and _is_renamed(words, own[-1][0], end):
                        yield (first, last), own[-1]
                        break


def _is_renamed(words: Sequence[str], first: int, last: int) -> bool:
    """A name, but not the "London" of "a tower in London, known as the Shard"."""
    return words[last][:1].isupper() and not (first and is_a(words[first - 1], "preposition"))


def uses_of_short_forms(
    words: Sequence[str], spans: Collection[Span]
) -> Iterator[tuple[Span, Phrase, Span]]:
    """Each with the short form, and with the mention that its latest definition is of."""
    pending = deque(_definitions(words, spans))
    meanings: dict[Phrase, Span] = {}
    for span in sorted(spans) if pending else ():
        while pending and pending[0][-1] < span[0]:
            defined, term, _ = pending.popleft()
            meanings[term] = defined
        if (used := phrase_of(words, span, lower_case=())) and used in meanings:
            yield span, used, meanings[used]


def _definitions(words: Sequence[str], spans: Iterable[Span]) -> Iterator[tuple[Span, Phrase, int]]:
    """The mention that is defined, its short form, and the closing bracket's place."""
    words = list(map(unescaped, words))
    firsts = map_reduce(spans, lambda span: span[1], lambda span: span[0])
    for opening, word in enumerate(words):
        inside = words[opening + 1 : opening + _LONGEST + 2] if word == "(" else []
        if ")" not in inside:
            continue
        closing = opening + 1 + inside.index(")")
        inside = words[opening + 1 : closing]
        term = [each for each in inside if each not in _MARKS and each != "the"]
        if not term or not all(each[:1].isupper() for each in term):
            continue
        is_quoted = inside[-1] in _MARKS
        found = [
            (first, last)
            for last in (closing, opening - 1)  # one that holds the brackets comes first
            for first in sorted(firsts.get(last, ()), reverse=True)
            if first < opening and (is_quoted or _abbreviates(term, words[first:opening]))
        ]
        if found:
            yield found[0], Phrase(tuple(term), "proper"), closing


def _abbreviates(term: list[str], phrase: list[str]) -> bool:
    """Its letters are the phrase's initials, in order and from the first word on."""
    letters = [letter for letter in term[0].removesuffix("s") if letter.isalpha()]
    phrase = phrase[is_a(phrase[0], "determiner") :]
    parts = [part for word in phrase for part in word.split("-")]
    initials = [part[:1].upper() for part in parts]
    rest = iter(initials)
    is_acronym = len(term) == 1 and len(letters) > 1 and initials[:1] == letters[:1]
    return is_acronym and all(letter.upper() in rest for letter in letters)
