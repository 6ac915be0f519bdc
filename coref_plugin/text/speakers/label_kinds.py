"""Whether the words before a colon can be somebody: "Ana" and "Speaker 2", but not "Note"."""

import re
from enum import Enum, auto

from coref_plugin.text.dictionary import frequency
from coref_plugin.text.english.words import is_a, is_listed

_PARTICLES = frozenset("al bin da de del della den der di du el la le of ten ter van von".split())
_FUNCTION_WORDS = ("determiner", "quantifier", "pronoun", "preposition", "conjunction", "relative")
_ABSTRACT = re.compile(r"(tion|sion|ment|ness|ity|ance|ence|ology|ism|\w{4}ing|ics|ites)s?$")
_COMMON = 2.0  # uses in a million words; few names are used so often


class Kind(Enum):
    PERSON = auto()
    """A given name, or a name with a title."""
    ROLE = auto()
    """ "Doctor", "Speaker 2" or "Q". A form can have such a field too."""
    RARE = auto()
    """Words that the dictionary hardly knows, as most names are."""
    WORD = auto()
    """Common words, which are a speaker only if they behave as one."""


def kind_of(label: str, language: str) -> Kind | None:
    """None for what cannot be a speaker."""
    written = [word for word in re.split(r"[\s_#]+", label) if word[:1].isalpha()]
    words = [word.lower().rstrip(".0123456789") for word in written]
    if words[0] == "the" and len(words) > 1:  # "THE COURT"
        written, words = written[1:], words[1:]
    if " " in label and len(words) > 1 and not label.islower():
        if any(word.islower() and word not in _PARTICLES for word in written):
            return None
    if is_listed(words[0], "male_names", "female_names"):
        is_clause = label.islower() and len(label.split()) > 2
        return None if is_clause or is_a(words[-1], "not_a_speaker") else Kind.PERSON
    if len(words) == 1 and (is_a(words[0], "speaker_role") or len(words[0]) == 1):
        return Kind.ROLE
    if is_a(words[0], "not_a_speaker", *_FUNCTION_WORDS) or is_a(words[-1], "not_a_speaker"):
        return None
    if len(words) > 1 and is_listed(words[0], "titles"):
        return Kind.PERSON
    if len(words) > 1 and " " in label and label.islower():
        return None
    people = ("person_nouns", "male_nouns", "female_nouns")
    if any(is_a(word, "speaker_role") or is_listed(word, *people) for word in words):
        return Kind.ROLE
    if is_listed(" ".join(words), "demonyms", "states"):
        return Kind.WORD
    rare = (frequency(word, language) < _COMMON and not _ABSTRACT.search(word) for word in words)
    return Kind.RARE if any(rare) else Kind.WORD
