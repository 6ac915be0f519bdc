"""A mention's title, name and gender, as far as its English words give them."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import dropwhile
from typing import NamedTuple

from coref_plugin.document import Span
from coref_plugin.text.english.given_names import gender_of_given
from coref_plugin.text.english.words import is_a, is_listed

_ENDINGS = ("'s", "’s", "'", "’", ".")
_EXCLUSIVE = {"mr", "mrs", "miss", "master"}  # "Dr. Rey" may be "Mrs. Rey" too


class Name(NamedTuple):
    title: str
    words: tuple[str, ...]
    """In lower case, as the title is."""

    @property
    def gender(self) -> str:
        return noun_gender(self.title)

    @property
    def usual_gender(self) -> str:
        """By its title, or else by a given name. "Dr. Grace" has none."""
        if self.title and (self.gender or len(self.words) == 1):
            return self.gender
        return gender_of_given(self.words[0])

    def rules_out(self, other: "Name") -> bool:
        """Mrs. Bates is not Miss Bates, nor Mr. Cole Mr. Elton. Miss Taylor may be Mrs. Weston."""
        titles = {self.title, other.title}
        if len(titles) == 2:
            return titles <= _EXCLUSIVE and self.words[-1] == other.words[-1]
        return titles <= _EXCLUSIVE and set(self.words).isdisjoint(other.words)


def parsed(mention: Sequence[str]) -> Name | None:
    """The name that is all of a mention, but for "poor" or "my dear" before it."""
    for word in reversed(mention):
        if word not in _ENDINGS:
            return _parsed(tuple(mention)) if word[:1].isupper() else None
    return None


@lru_cache(maxsize=2**12)
def _parsed(mention: tuple[str, ...]) -> Name | None:
    words = [word for word in dropwhile(_is_endearment, mention) if word not in _ENDINGS]
    if not 0 < len(words) <= 5 or not all(word[:1].isupper() for word in words):
        return None
    first, *rest = (word.lower().rstrip(".") for word in words)
    if is_a(first, "pronoun", "determiner"):
        return None
    if is_listed(first, "titles", "male_nouns", "female_nouns", "person_nouns"):
        return Name(first, tuple(rest)) if rest else None
    return Name("", (first, *rest))


def without_ending(words: Sequence[str], span: Span) -> Span:
    """So that "Emma's" counts as a use of "Emma"."""
    first, last = span
    return first, last - (first < last and words[last] in _ENDINGS)


def without_clause(words: Sequence[str], span: Span) -> Span:
    """So that "Emma, who had smiled" counts as one too."""
    first, last = span
    commas = (n for n in range(first + 1, last) if words[n] == ",")
    return first, next((n - 1 for n in commas if is_a(words[n + 1], "relative")), last)


def _is_endearment(word: str) -> bool:
    return is_a(word, "epithet") or word.lower() == "my"


def gender_of(mention: Sequence[str]) -> str:
    """By a pronoun or a title. A given name alone is too weak a sign."""
    if len(mention) == 1 and is_a(mention[0], "masculine", "feminine"):
        return "male" if is_a(mention[0], "masculine") else "female"
    return name.gender if (name := parsed(mention)) else ""


def noun_gender(noun: str) -> str:
    """Of a title, or of a word such as "aunt"."""
    if is_listed(noun, "male_nouns"):
        return "male"
    return "female" if is_listed(noun, "female_nouns") else ""
