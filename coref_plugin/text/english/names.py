"""Which mention speaks for an entity, and the short form of it that can stand for a pronoun."""

import re
from collections.abc import Sequence

from coref_plugin.document import CharSpan
from coref_plugin.text.english.words import (
    before,
    ends_phrase,
    is_a,
    is_past,
    looks_plural,
    starts_sentence,
    tokens,
)

_LONGEST_NAME = 10  # words; a sentence with more in place of a pronoun is hard to read
_ORNAMENT = re.compile(r"[^\w\"'“‘«(\[$£€#@]+\s(?=\w)")  # a bullet or an emoji before the name
_ASIDE = re.compile(r"\s*(\([^()]*\)|\[[^\[\]]*\])")
_BREAK = re.compile(r"\s*(?:[;:—–]|--|,(?!\d))|\s+(?:who|whom|whose|which|that|where)\b")
_TAIL = re.compile(r"(\s?['’]s|(?<=s)\s?['’]|[\s,;:!?]+|(?<=[a-z]{4})\.|\s\.)$")


def core(text: str, span: CharSpan) -> CharSpan:
    """A mention without its apposition, relative clause, last aside or possessive ending."""
    start, end = span
    if ornament := _ORNAMENT.match(text, start, end):
        start = ornament.end()
    mention = _ASIDE.sub(lambda aside: " " * len(aside[0]), text[start:end])
    for cut in _BREAK.finditer(mention):
        head, rest = tokens(mention[: cut.start()]), tokens(mention[cut.end() :])
        if head and rest and not ("," in cut[0] and _comma_joins(head, rest)):
            mention = mention[: cut.start()]
            break
    quoted = mention.startswith(("'", "‘"))
    return start, start + len(mention if quoted else _TAIL.sub("", mention.rstrip()))


def _comma_joins(head: list[str], rest: list[str]) -> bool:
    """The commas of "Mira, Ivo and Ana" and "a tall, thin man", unlike "Mira, a pilot"."""
    if is_a(rest[0], "relative", "preposition"):
        return False
    if "and" in rest and is_a(rest[0], "determiner") == is_a(head[0], "determiner"):
        return True
    participle = is_past(rest[0]) or rest[0].endswith("ing")
    modifier = not ends_phrase(rest[0]) and not participle
    return rest[0] == "and" or (head[-1].islower() and rest[0].islower() and modifier)


def bare(phrase: str) -> str:
    """On one line, without asides in brackets."""
    return " ".join(_ASIDE.sub("", phrase).split())


def _is_name(text: str, span: CharSpan) -> bool:
    """Whether a mention is a noun phrase that says who or what is meant."""
    words = [word for word in tokens(bare(text[span[0] : span[1]])) if word[0].isalnum()]
    if not words or len(words) > _LONGEST_NAME or is_a(words[0], "quantifier"):
        return False
    if len(words) == 1 and words[0] in ("US", "WHO", "IT"):
        return True
    stems = (re.sub(r"['’]\w+$", "", word) for word in words)
    if all(is_a(stem, "pronoun", "preposition", "determiner") for stem in stems):
        return False
    return not _is_event(words, before(text, span[0])[0])


def _is_event(words: list[str], previous: str) -> bool:
    """A verb or a clause: corpora link these to a later "it"."""
    if len(words) == 1:
        verb_place = is_a(previous, "modal") or previous.lower() in ("i", "he", "she", "we", "they")
        return is_past(words[0]) or (words[0].islower() and verb_place)
    if words[0] == "to" or (is_a(words[0], "subject_pronoun") and words[1] != "and"):
        return True
    return any(
        word.islower()
        and (is_a(word, "auxiliary", "modal") or is_past(word))
        and not (is_a(left, "determiner", "degree", "common") or left.endswith(("ly", "'s", "’s")))
        for left, word in zip(words, words[1:])
    )


def _is_proper(text: str, span: CharSpan) -> bool:
    words = bare(text[span[0] : span[1]]).split()
    if len(words) == 1 and starts_sentence(text, span[0]) and is_a(words[0], "common"):
        return False
    return all(word[0].isupper() for word in words[1:] or words)


def best_name(text: str, cluster: Sequence[CharSpan]) -> CharSpan | None:
    """The first proper name, or else the first description. None if there are only pronouns."""
    names = [span for span in sorted(cluster) if _is_name(text, core(text, span))]
    return min(names, key=lambda span: not _is_proper(text, core(text, span)), default=None)


def is_plural(name: str) -> bool:
    """Judged by the head: the last word before any preposition."""
    words = tokens(name)
    ends = (i for i, word in enumerate(words) if i and is_a(word, "preposition"))
    phrase = words[: next(ends, None)]
    return "and" in phrase or looks_plural(phrase[-1]) or phrase[0].lower() in ("both", "some")


def mid_sentence(name: str, lower_case_words: set[str], plural: bool) -> str:
    """A name that opened a sentence, with a capital only if it would have one anywhere."""
    first, *rest = tokens(name)
    if first[1:] != first[1:].lower() or first == "I":
        return name
    if is_a(first, "determiner"):
        common = True
    elif rest and rest[0][0].isupper():  # "New York"
        common = False
    else:
        people = first.endswith(("ans", "is"))  # "Italians", "Iraqis"
        bare_plural = plural and looks_plural(first) and not people and "and" not in rest
        common = bare_plural or is_a(first, "common") or first.lower() in lower_case_words
    return name[0].lower() + name[1:] if common else name
