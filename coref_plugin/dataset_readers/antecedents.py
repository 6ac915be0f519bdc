"""Gives an English excerpt the antecedents that were cut off, so that it reads as a whole text."""

from random import Random

from coref_plugin.dataset_readers.examples import Example
from coref_plugin.dataset_readers.invented_people import given_name
from coref_plugin.document import Span
from coref_plugin.text.english.pronouns import her_is_possessive
from coref_plugin.text.english.words import is_a

_MAX_WORDS = 4
_GENDERS = {
    **dict.fromkeys(("he", "him", "his"), "male"),
    **dict.fromkeys(("she", "her", "hers"), "female"),
}
_NEW_NAME_SHARE = 0.6


def name_stranded_pronouns(
    part: Example, whole: Example, start: int, random: Random
) -> tuple[Example, bool]:
    """Where an entity enters `part` as a pronoun, put a name or an earlier description there.

    `part` begins at word `start` of `whole`. Also gives whether each such pronoun found one.
    """
    words, end = whole.document.words, start + len(part)
    changes: dict[int, list[str]] = {}
    all_named = True
    for cluster in whole.annotations[0].clusters:
        earlier = [words[first : last + 1] for first, last in cluster if last < start]
        here = sorted(span for span in cluster if start <= span[0] <= span[1] < end)
        if not earlier or not here or not is_pronoun(words, here[0]):
            continue
        index = here[0][0]
        gender = _GENDERS.get(words[index].lower())
        described = [phrase for phrase in earlier if stands_alone(phrase)]
        nameless = all(first == last and is_a(words[first], "pronoun") for first, last in here)
        if gender and nameless and (not described or random.random() < _NEW_NAME_SHARE):
            name = given_name(gender, random)
            phrase = [] if name in words or [name] in changes.values() else [name]
        else:
            phrase = random.choice(described) if described else []
        if phrase:
            changes[index - start] = fitted(phrase, words, index)
        else:
            all_named = False
    # GUM counts "'s" into a mention, and LitBank does not.
    if any(words[last] in ("'s", "’s") for c in whole.annotations[0].clusters for _, last in c):
        return part.reworded(changes), all_named
    trailing = {index for index, new in changes.items() if new[-1] == "'s"}
    return part.reworded(changes, trailing), all_named


def is_pronoun(words: list[str], span: Span) -> bool:
    return span[0] == span[1] and is_a(words[span[0]], "replaceable")


def stands_alone(phrase: list[str]) -> bool:
    """A short name or description that holds no other mention, which would go unmarked."""
    first, *rest = phrase
    plain = all(word.rstrip(".").isalpha() and not is_a(word, "pronoun") for word in phrase)
    closed = any(is_a(word, "preposition", "conjunction", "determiner") for word in rest)
    opens = is_a(first, "article") or (first.istitle() and not is_a(first, "determiner"))
    return len(phrase) <= _MAX_WORDS and plain and opens and not closed


def fitted(phrase: list[str], words: list[str], index: int) -> list[str]:
    """`phrase` with the capital and the case of the pronoun at `index`."""
    pronoun, (first, *rest) = words[index], phrase
    if is_a(first, "article"):
        first = first.capitalize() if pronoun.istitle() else first.lower()
    return [first, *rest, *["'s"] * is_possessive(words, index)]


def is_possessive(words: list[str], index: int) -> bool:
    if words[index].lower() != "her":
        return is_a(words[index], "possessive")
    before = " ".join(words[max(index - 3, 0) : index]) + " "
    text = before + " ".join(words[index : index + 6])
    return her_is_possessive(text, len(before), len(before) + 3, is_subject_too=False)
