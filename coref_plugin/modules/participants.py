"""Which participant of a conversation a mention stands for, as far as its words settle it."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate

from coref_plugin.document import Span
from coref_plugin.modules.cursor import Window
from coref_plugin.text.english.quotations import quotations
from coref_plugin.text.english.words import is_a, is_listed

_PLURALISES_YOU = ("guys", "all", "both", "two", "three", "folks", "people", "lot")
_LONGEST_NAME = 5


@dataclass(frozen=True)
class Reference:
    participant: str = ""
    """Empty where the choice is the model's."""
    others: tuple[str, ...] = ()
    """Participants that the mention cannot be."""
    is_name: bool = False
    is_you: bool = False


def references(
    window: Window, spans: Sequence[Span], known: Collection[str], pair: Collection[str]
) -> list[Reference]:
    """`known` are the participants so far, and `pair` the parties of a dialogue of two."""
    words = window.segment.words
    speakers = window.speakers or [""] * len(words)
    labels = {(first, last): name for first, last, name in window.labels}
    ends = set(accumulate(window.segment.sentence_lengths))
    quoted = _quoted(words, speakers, {last + 2 for _, last in labels})
    found = []
    for first, last in spans:
        speaker, word = speakers[first], words[first]
        addressee = next((other for other in pair if speaker and other != speaker), "")
        addressee = window.addressees[first] if window.addressees else addressee
        if (first, last) in labels:
            found.append(Reference(labels[first, last]))
        elif first == last and is_a(word, "pronoun"):
            following = "".join(words[first + 1 : first + 2]).lower()
            is_own = speaker and first not in quoted
            found.append(_pronoun(word, following, speaker, addressee) if is_own else Reference())
        else:
            edges = (
                first == 0 or first in ends or words[first - 1] == ",",
                last + 1 in ends or not words[last + 1][:1].isalnum(),
            )
            named = _named(words[first : last + 1], known, all(edges), not speaker)
            named = [each for each in named if each in (speaker, addressee)] or named
            found.append(Reference(named[0], is_name=True) if len(named) == 1 else Reference())
    return found


def _pronoun(word: str, following: str, speaker: str, addressee: str) -> Reference:
    if is_a(word, "first_person"):
        return Reference(speaker)
    if is_a(word, "second_person"):
        if following in _PLURALISES_YOU:
            return Reference(others=(speaker,))
        return Reference(addressee, (speaker,), is_you=True)
    if is_a(word, "replaceable", "other_personal"):
        return Reference(others=(speaker, addressee))
    return Reference()


def _named(
    words: list[str], known: Iterable[str], stands_alone: bool, in_narration: bool
) -> list[str]:
    """Those whose name this is. One that `stands_alone` is a greeting or a signature."""
    words = [word for word in words if word not in ("'s", "’s", "'", "’", ".", "-", "@")]
    if not 0 < len(words) <= _LONGEST_NAME or len(text := " ".join(words)) < 2:
        return []
    if not all(word[0].isupper() or word.isdigit() for word in words):
        return [name for name in known if name == text]  # an address, or a nickname
    said = name_words(text)
    if not said:
        return []
    if exact := [name for name in known if name_words(name) == said]:
        return exact
    return [
        name
        for name in known
        if (own := name_words(name))
        and (_is_short_for(said, own, stands_alone) or (in_narration and set(own) < set(said)))
    ]


def _is_short_for(said: tuple[str, ...], own: tuple[str, ...], stands_alone: bool) -> bool:
    """ "Ana" is short for "Ana Ruiz", but "Acme" is not for "Acme Support"."""
    is_person = is_listed(own[0], "male_names", "female_names", "titles")
    return set(said) < set(own) and (is_person or stands_alone)


@lru_cache(maxsize=4096)
def name_words(name: str) -> tuple[str, ...]:
    """In lower case, without initials or the domain of an address."""
    return tuple(re.findall(r"[^\W\d_]{2,}|\d+", name.partition("@")[0].casefold()))


def _quoted(words: list[str], speakers: list[str], starts: set[int]) -> set[int]:
    """The words that a speaker quotes. Marks around a whole turn quote nobody else."""
    changes = {index for index in range(1, len(words)) if speakers[index] != speakers[index - 1]}
    turn_edges = changes | starts | {0, len(words)}
    return {
        word
        for (first, last), is_closed in quotations(words, changes)
        if is_closed and not {first, last + 1} <= turn_edges
        for word in range(first, last)
    }
