"""What changes around "I" or "you" when a name takes its place: mostly the verb."""

import re
from collections.abc import Iterator

from coref_plugin.text.english import pronouns
from coref_plugin.text.english.words import (
    after,
    before,
    ends_phrase,
    is_a,
    is_adverb,
    is_past,
    starts_sentence,
)

Change = tuple[int, int, str]

_SINGULAR = {"am": "is", "are": "is", "were": "was", "have": "has", "do": "does", "go": "goes"}
_AM = re.compile(r" ?['’](m|re|ve)\b", re.IGNORECASE)
_WORD = re.compile(r"\s+([^\W\d_]+(?:['’]t)?)(?![\w'’-])")
_PREVIOUS = re.compile(r"([^\W\d_]+(?:['’]t)?)\s+$")
_FORMULA = re.compile(r"(?i)\b(thank|bless|see|mind) you\W|\byou (know|see),|\bI mean,")


def changes(text: str, start: int, end: int) -> list[Change] | None:
    """For the subject or object at this slice. None where a name would not do, or may not."""
    low = max(start - 6, 0)
    for formula in _FORMULA.finditer(text, low, end + 7):
        is_farewell = (formula[1] or "").lower() in ("see", "mind")
        if formula.start() <= start < formula.end():
            if not is_farewell or starts_sentence(text, formula.start()):
                return None
    previous, earlier = before(text, start)[:2]
    if short := _AM.match(text, end):
        return [(*short.span(), " has" if short[1].lower() == "ve" else " is")]
    if short := pronouns.CONTRACTION.match(text, end):
        verb = pronouns.in_full(text, short)
        return None if verb is None else [(*short.span(), f" {verb}")]
    if previous.lower() in ("and", "or") and _is_conjunct(earlier):
        return []
    if after(text, end)[0] in ("and", "or"):
        return []
    stem = _without_not(previous)
    if is_a(stem, "auxiliary", "modal") and _opens_question(earlier):
        found = _PREVIOUS.search(text, max(start - 40, 0), start)
        return None if found is None else list(_agreeing(found))
    if text[start:end].lower() == "you" and not _is_subject(previous, text, end):
        return []
    return _of_the_verb(text, end)


def _without_not(word: str) -> str:
    return word if is_a(word, "modal") else re.sub(r"n['’]t$", "", word)


def _is_conjunct(word: str) -> bool:
    """The "Bo" of "Bo and I"."""
    return word.lower() in ("you", "he", "she") or word.istitle()


def _opens_question(word: str) -> bool:
    return not word[:1].isalnum() or is_a(word, "relative", "conjunction", "question_word")


def _is_subject(previous: str, text: str, end: int) -> bool:
    following = _without_not(after(text, end)[0])
    if is_a(previous, "preposition") and not is_a(previous, "before_clause"):
        return False
    if not previous[:1].isalnum() or is_a(previous, "relative", "conjunction", "question_word"):
        return True
    return is_a(following, "auxiliary", "modal") or (
        is_a(previous, "before_clause") and not ends_phrase(following)
    )


def _of_the_verb(text: str, end: int) -> list[Change] | None:
    found = _WORD.match(text, end)
    while found and (is_adverb(found[1].lower()) or is_a(found[1], "degree")):
        found = _WORD.match(text, found.end())
    if found is None:
        return None
    verb = _without_not(found[1]).lower()
    if is_a(verb, "stem_or_participle") or (
        ends_phrase(verb) and not is_a(verb, "auxiliary", "modal") and verb != "like"
    ):
        return None  # "I put it there" may be past or present
    return list(_agreeing(found))


def _agreeing(found: re.Match[str]) -> Iterator[Change]:
    word = _without_not(found[1])
    verb = word.lower()
    if verb in _SINGULAR:
        new = _SINGULAR[verb]
    elif is_past(verb) or is_a(verb, "modal", "auxiliary") or verb in ("ought", "ai", "wo"):
        return
    elif re.search("[^aeiou]y$", verb):
        new = f"{verb[:-1]}ies"
    else:
        new = verb + ("es" if re.search("(s|x|z|ch|sh|o)$", verb) else "s")
    cased = new.upper() if word.isupper() else new.capitalize() if word.istitle() else new
    yield found.start(1), found.start(1) + len(word), cased
