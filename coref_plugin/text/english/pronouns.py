"""What the words around a pronoun ask of the name that replaces it."""

import re
from itertools import takewhile

from coref_plugin.text.dictionary import frequency
from coref_plugin.text.english.words import after, before, ends_phrase, is_a, is_adverb, is_past

CONTRACTION = re.compile(r" ?['’](re|ve|ll|d)\b", re.IGNORECASE)
_IN_FULL = {"re": "are", "ve": "have", "ll": "will"}
_BEFORE_INFINITIVE = ("let", "lets", "letting", "make", "makes", "made", "making")
_ADJECTIVE_ENDINGS = ("able", "ant", "ent", "ful", "ible", "ish", "ive", "less", "ous")


def her_is_possessive(text: str, start: int, end: int, is_subject_too: bool) -> bool:
    """Tells "her bike" from "saw her". `is_subject_too`: she is also the subject of the verb."""
    verb = before(text, start)[0].lower()
    rest = after(text, end)
    if re.match(r"\s+[\"“‘'(\[$£€]\w", text[end : end + 8]):  # her "friend"
        rest = rest[1:]
    word, following = rest[:2]
    if word == "own" or (word in ("and", "or") and following in ("his", "their", "my", "your")):
        return word == "own"
    if word in ("last", "next", "every") and is_a(following, "calendar"):
        return is_subject_too
    if is_a(word, "noun_or_not"):
        return is_subject_too or not is_a(verb, "motion") or not ends_phrase(following)
    if is_a(word, "degree") or (is_adverb(word) and not is_a(word, "adverb")):
        predicate = is_a(verb, "causing") and is_a(following, "predicate")
        return not (predicate or ends_phrase(following) or following == "times")
    if ends_phrase(word):
        return False
    if is_subject_too:  # an object would be "herself"
        return True
    if is_past(word) and ends_phrase(following):  # "the man with her smiled"
        return False
    if is_a(verb, "giving"):  # "gave her flowers", but "gave her flowers to Ivo"
        clause = takewhile(str.isalnum, rest[1:4])
        return any(later in ("to", "away", "back", "a", "an", "the") for later in clause)
    if is_a(verb, "causing") or verb in _BEFORE_INFINITIVE:
        gerund = word.endswith("ing") and not is_a(word, "noun_in_ing")
        is_verb = verb in _BEFORE_INFINITIVE and is_a(following, "article", "object_pronoun")
        is_state = ends_phrase(following) and (gerund or _is_adjective(word))
        return not (is_a(word, "predicate") or is_verb or is_state)
    return True


def _is_adjective(word: str) -> bool:
    """A participle, or a word from which the dictionary has a noun or an adverb made."""
    stem = re.sub("y$", "i", word)
    is_derived = word.endswith(_ADJECTIVE_ENDINGS) and frequency(
        re.sub("le$", "", word) + "ly", "en"
    )
    return is_a(word, "participle") or bool(is_derived or frequency(f"{stem}ness", "en"))


def _next_verb(text: str, position: int) -> str:
    return next(word for word in after(text, position) if not is_adverb(word))


def in_full(text: str, contraction: re.Match[str]) -> str | None:
    """The verb that a contraction stands for; None where "'d" could be "had" or "would"."""
    short = contraction[1].lower()
    if short != "d":
        return _IN_FULL[short]
    verb = _next_verb(text, contraction.end())
    if is_a(verb, "stem_or_participle"):
        return None
    return "had" if is_past(verb) or is_a(verb, "participle") else "would"


def verb_shows_number(text: str, start: int, end: int) -> bool:
    """Whether the verb of this subject would have to change with a singular in its place."""
    if is_a(before(text, start)[0].lower().removesuffix("n't"), "auxiliary"):  # "are they"
        return True
    verb = _next_verb(text, end)
    return not (is_past(verb) or is_a(verb, "modal") or is_a(verb.removesuffix("n't"), "modal"))


def is_fixed(text: str, start: int, end: int) -> bool:
    """Places where only a pronoun will do: "didn't she?", "them all", "he who", "his or her"."""
    previous, earlier = before(text, start)[:2]
    word, following = after(text, end)[:2]
    verb = re.sub(r"n['’]t$", "", previous)
    if earlier == "," and word == "?" and is_a(verb, "auxiliary", "modal"):
        return True
    if text[start:end].lower() == "them" and word in ("all", "both"):
        return True
    pairs = ({"he", "she"}, {"his", "her"}, {"him", "her"})
    return word == "who" or any(
        link in ("or", "/") and {text[start:end].lower(), other.lower()} in pairs
        for link, other in ((word, following), (previous, earlier))
    )
