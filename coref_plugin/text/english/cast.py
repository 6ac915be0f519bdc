"""The entities that a user knows beforehand, each as a name with its aliases."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import takewhile

from more_itertools import always_iterable

from coref_plugin.document import Span
from coref_plugin.errors import CorefError
from coref_plugin.text.characters import normalised
from coref_plugin.text.english.words import is_a, is_listed

Entries = Mapping[str, str | Iterable[str]] | Iterable[str | Sequence[str]]
"""Names with their aliases; or lists that each begin with the name."""

_POSSESSIVE = ("'s", "’s", "'", "’")
_LONGEST_ALIAS = 12  # words and punctuation marks


class Cast:
    """Letter case and punctuation do not matter, but a lone "will" is not Will."""

    def __init__(self, entries: Entries = ()) -> None:
        self._members: dict[str, str] = {}
        self._in_lower_case: set[str] = set()
        if isinstance(entries, Mapping):
            entries = [[name, *always_iterable(aliases)] for name, aliases in entries.items()]
        for entry in entries:
            self.add(list(always_iterable(entry)))

    def __bool__(self) -> bool:
        return bool(self._members)

    def __repr__(self) -> str:
        return f"Cast({self._members}, {sorted(self._in_lower_case)})"

    def add(self, names: Sequence[str]) -> None:
        for alias in names:
            if not isinstance(alias, str) or not (key := _key([normalised(alias)])):
                raise CorefError(f"{alias!r} is no name for a member of the cast")
            if (other := self._members.setdefault(key, names[0])) != names[0]:
                raise CorefError(f"the cast gives {alias!r} to both {other!r} and {names[0]!r}")
            if alias.islower():
                self._in_lower_case.add(key)

    def member(self, words: Sequence[str]) -> str | None:
        """Whom a mention names: "poor Emma" and "Emma, who came" do, but "Emma's aunt" does not."""
        if not self._members:
            return None
        words = words[:-1] if words and words[-1] in _POSSESSIVE else words
        head = words if "and" in words else list(takewhile(_goes_on, words))
        modifiers = sum(1 for _ in takewhile(_is_modifier, head[:-1]))
        forms = (words, *(head[start:] for start in range(modifiers + 1)))
        return next(filter(None, map(self._exactly, forms)), None)

    def occurrences(self, words: Sequence[str]) -> Iterator[Span]:
        """Where an alias stands that is no part of a longer name."""
        first = 0
        while self._members and first < len(words):
            ends = range(min(first + _LONGEST_ALIAS, len(words)) - 1, first - 1, -1)
            found = (
                last
                for last in ends
                if _key([words[first]]) and _key([words[last]])
                if self._exactly(words[first : last + 1])
            )
            last = next(found, None)
            if last is not None and not _is_in_longer_name(words, first, last):
                yield first, last
            first = (first if last is None else last) + 1

    def _exactly(self, words: Sequence[str]) -> str | None:
        key = _key(words)
        is_common = len(words) == 1 and words[0].islower() and key not in self._in_lower_case
        return None if is_common else self._members.get(key)


def _key(words: Iterable[str]) -> str:
    return re.sub(r"[\W_]", "", "".join(words)).casefold()


def _goes_on(word: str) -> bool:
    return word not in (",", "(", "—") and not is_a(word, "relative")


def _is_modifier(word: str) -> bool:
    plain = word.isalpha() and not is_a(word, "preposition", "conjunction")
    return plain and (word.islower() or is_a(word, "determiner", "epithet"))


def _is_in_longer_name(words: Sequence[str], first: int, last: int) -> bool:
    previous = words[first - 1] if first else ""
    is_name = is_listed(previous, "titles", "male_names", "female_names") and previous.istitle()
    following = "".join(words[last + 1 : last + 2])
    return is_name or (following.istitle() and following != "I")
