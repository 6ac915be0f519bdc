"""Which mention speaks for an entity, and the short form of it that can stand for a pronoun."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from coref_plugin.document import CharSpan
from coref_plugin.text import characters, typesetting
from coref_plugin.text.dictionary import frequency
from coref_plugin.text.english.words import (
    before,
    ends_phrase,
    is_a,
    is_listed,
    is_past,
    looks_plural,
    starts_sentence,
    tokens,
)
from coref_plugin.text.rewriting import RewrittenText

_LONGEST_NAME = 10  # words; a sentence with more in place of a pronoun is hard to read
_RARE_NAME, _RARE_ALIAS = 0.1, 0.04  # as shares of the uses of an entity's usual name
_BOOK = 50  # uses of one name
# Uses in a million words from which a word that opens a sentence is not taken for a name.
_FREQUENT, _FREQUENT_PLURAL = 50.0, 3.0
_IN_NAMES = frozenset("al and bin da de del der di du for la le of on the van von".split())
_PEOPLE = ("person_nouns", "male_nouns", "female_nouns")
_ORNAMENT = re.compile(r"[^\w\"'“‘«(\[$£€#@]+\s(?=\w)")  # a bullet or an emoji before the name
# Treebank text spells its brackets out, and a mention there may end with an opening one.
_ASIDE = re.compile(r"\s*(\([^()]*\)|\[[^\[\]]*\]|-L([RSC])B-(.*?-R\2B-|.*))")
# A mention may begin or end within a link or an emphasis, so that no parser would find the pair.
_MARKUP = re.compile(
    r"\[?([^\[\]]{0,200})\]\([^()\s]*\)|\[(?!.*\])|`+|\*\*+|\B\*|\*\B|~~|\b_+|_+\b"
    r"|(?<=\n)[> ]+|</?[a-z]{1,6}>",
    re.DOTALL,
)
_BREAK = re.compile(r"\s*(?:[;:—–]|--|,(?!\d))|\s+(?:who|whom|whose|which|that|where)\b")
_STRAY_MARKS = re.compile(r"( \W{1,3}){1,3}$")
_CLITIC = re.compile(r"(['’](s|re|ve|m|d|ll)|n['’]t)\b(?!-)", re.IGNORECASE)  # not "'s-Gravenhage"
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
    """On one line, without layout or asides in brackets."""
    if not phrase.replace(" ", "").isalnum() or not phrase.isascii():
        plain = RewrittenText(_MARKUP.sub(r"\1", characters.normalised(phrase)))
        plain.apply(typesetting.edits(plain.text, "en"))
        phrase = _ASIDE.sub("", plain.text)
    return " ".join(phrase.split())


@lru_cache(maxsize=4096)
def short_form(mention: str) -> str:
    return bare(mention[slice(*core(mention, (0, len(mention))))])


def _is_name(text: str, span: CharSpan) -> bool:
    """Whether a mention is a noun phrase that says who or what is meant."""
    words = [word for word in tokens(bare(text[span[0] : span[1]])) if word[0].isalnum()]
    if not words or len(words) > _LONGEST_NAME or is_a(words[0], "quantifier"):
        return False
    if _CLITIC.match(text, *span):
        return False
    if len(words) == 1 and words[0] in ("US", "WHO", "IT"):
        return True
    if is_a(text[span[0] : span[1]], "pronoun"):  # "s/he" is several tokens
        return False
    stems = (re.sub(r"['’]\w+$", "", word) for word in words)
    if all(is_a(stem, "pronoun", "preposition", "determiner") for stem in stems):
        return False
    return not _is_event(words, before(text, span[0])[0])


def _is_event(words: list[str], previous: str) -> bool:
    """A verb or a clause: corpora link these to a later "it"."""
    if len(words) == 1:
        verb_place = is_a(previous, "modal") or previous.lower() in ("i", "he", "she", "we", "they")
        is_verb = is_past(words[0]) or is_a(words[0], "auxiliary")
        return is_verb or (words[0].islower() and verb_place)
    if words[0] == "to" or (is_a(words[0], "subject_pronoun") and words[1] != "and"):
        return True
    return any(
        word.islower()
        and (is_a(word, "auxiliary", "modal") or is_past(word))
        and not (is_a(left, "determiner", "degree", "common") or left.endswith(("ly", "'s", "’s")))
        for left, word in zip(words, words[1:])
    )


def is_proper(text: str, span: CharSpan) -> bool:
    words = bare(text[span[0] : span[1]]).split()
    if len(words) == 1 and starts_sentence(text, span[0]) and is_a(words[0], "common"):
        return False
    if not _IN_NAMES.isdisjoint(words[1:-1]):  # "the Bank of Japan", but not "Friends of Ada"
        is_plain = starts_sentence(text, span[0]) and _is_ordinary(words[:1], set())
        if words[1] in _IN_NAMES and (is_plain or words[0].islower()):
            return False
        words[1:-1] = [word for word in words[1:-1] if word not in _IN_NAMES]
    return all(word[0].isupper() for word in words[1:] or words)


def best_name(text: str, cluster: Sequence[CharSpan]) -> CharSpan | None:
    """The first proper name, or else the first description. None if there are only pronouns."""
    names = [span for span in sorted(cluster) if _is_name(text, core(text, span))]
    return min(names, key=lambda span: not is_proper(text, core(text, span)), default=None)


def names_of(mentions: Sequence[tuple[str, bool]]) -> list[str]:
    """An entity's proper names: the fullest, and then the others from the most used.

    Each mention is its text, and whether it opens a sentence.
    """
    phrases = [(short_form(mention), opens) for mention, opens in mentions]
    lower_case = {word for phrase, _ in phrases for word in phrase.split() if word.islower()}
    uses: Counter[str] = Counter()
    spelling: dict[str, str] = {}
    for phrase, opens_sentence in phrases:
        if name := _proper_name(phrase, opens_sentence, lower_case):
            key = name.casefold()
            uses[key] += 1
            if spelling.setdefault(key, name).isupper():  # as in a heading or a script
                spelling[key] = name
    names = {spelling[key]: count for key, count in uses.most_common()}
    return _ranked(names, first=next(iter(spelling.values()))) if names else []


def _ranked(uses: dict[str, int], first: str) -> list[str]:
    """`uses` is in order. In a book, a name that an entity seldom has is mostly a wrong link."""
    usual = next(iter(uses))
    is_book = uses[usual] >= _BOOK

    def completes(name: str) -> bool:
        """A given name that turns up late and seldom may be a relative's."""
        is_sure = not is_book or name == first or name.startswith(usual)
        return is_sure and _own_words(name) >= _own_words(usual)

    likely = (name for name in uses if uses[name] >= _RARE_NAME * uses[usual] or completes(name))
    fullest = max(likely, key=_fullness)
    kin = _own_words(fullest) | _own_words(usual)
    least = _RARE_ALIAS * uses[usual] * is_book
    aliases = (name for name in uses if uses[name] >= least or _own_words(name) & kin)
    return [fullest, *(name for name in aliases if name != fullest)]


def _proper_name(phrase: str, opens_sentence: bool, lower_case: set[str]) -> str:
    """The name in "poor Harriet" or "the Bank of England"; none in "the mayor of Paris"."""
    words = _STRAY_MARKS.sub("", phrase).split()
    if opens_sentence and words and _is_ordinary(words, lower_case):
        words[0] = words[0].lower()
    first = next((i for i, word in enumerate(words) if not word.islower()), len(words))
    lead, name = words[:first], words[first:]
    if not name or len(name) > _LONGEST_NAME or not name[0][0].isalpha() or name[-1].islower():
        return ""
    if any(word.islower() and word not in _IN_NAMES for word in name):
        return ""
    if any(
        is_a(word, "preposition", "conjunction", "quantifier") or word in ("a", "an")
        for word in lead
    ):
        return ""
    if (len(name) == 1 and is_listed(name[0], "titles")) or name[-2:] == ["and", "I"]:
        return ""
    is_acronym = name[0].isupper() and len(name[0]) > 1
    if len(name) == 1 and is_a(re.sub(r"['’]\w+$", "", name[0]), "pronoun"):
        return name[0] if name[0] in ("US", "WHO", "IT") else ""
    if len(name) == 1 and is_listed(name[0], *_PEOPLE) and (lead or not is_acronym):
        return name[0] if not lead and not opens_sentence else ""
    return " ".join(name)


def _is_ordinary(words: list[str], lower_case: set[str]) -> bool:
    """Whether the first word has a capital only because it opens a sentence."""
    word = words[0]
    if not word.istitle() or is_listed(word, "male_names", "female_names", "titles"):
        return False
    if len(words) > 1:
        return is_a(word, "epithet", "determiner", "quantifier")
    is_frequent = frequency(word, "en") > (_FREQUENT_PLURAL if looks_plural(word) else _FREQUENT)
    is_place = is_listed(word, "demonyms", "states")
    return is_a(word, "common") or word.lower() in lower_case or (is_frequent and not is_place)


def _own_words(name: str) -> set[str]:
    """Without titles, and without the posts that stand before a name, such as "President"."""
    words = name.casefold().split()
    while len(words) > 1 and is_listed(words[0], "titles", *_PEOPLE):
        del words[0]
    return set(words)


def _fullness(name: str) -> tuple[int, bool, bool]:
    """A title counts only with a lone surname: "Mr. Weston", but "Grace Okafor"."""
    own, words = len(_own_words(name)), name.split()
    is_titled = own == 1 and len(words) > 1 and is_listed(words[0], "titles")
    return own, is_titled, own == len(words)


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
