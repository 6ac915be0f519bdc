"""What an entity is called in a language other than English, by capitals and function words."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import dropwhile

from coref_plugin.text.languages import function_words

_LONGEST_NAME = 6  # words
_LONGEST_PARTICLE = 3  # letters, as in "von" and "de la"
_CAPITALISES_NOUNS = ("de", "lb")
_ELIDED = re.compile(r"^([Ll]|d)['’]")  # "l'Italie", but not "O'Neill"
_ASIDE = re.compile(r"\s*(?:[,;:(\[，、（—–]|\s-\s).*", re.DOTALL)


def short_form(mention: str) -> str:
    """On one line, and without what follows a comma or stands in brackets."""
    return " ".join((_ASIDE.sub("", mention) or mention).split())


def is_pronoun(mention: str, language: str) -> bool:
    return mention.lower() in function_words(language)


def proper_name(mention: str, language: str) -> str:
    """The name in "la doctora Ana Ruiz"; none in "el alcalde de Madrid" or "die Ärztin"."""
    closed = function_words(language)
    words = _ELIDED.sub(r"\1' ", short_form(mention)).split()
    name = list(dropwhile(lambda word: word.islower() or word.lower() in closed, words))
    lead = words[: len(words) - len(name)]
    if not 0 < len(name) <= _LONGEST_NAME or not (name[0][0].isupper() and name[-1][0].isupper()):
        return ""
    if any(word.islower() and len(word) > _LONGEST_PARTICLE for word in name):
        return ""
    if any(word.lower() in closed for word in lead[1:]):
        return ""
    is_noun = language in _CAPITALISES_NOUNS and lead and not name[0].isupper()
    return "" if is_noun and (len(name) == 1 or name[1].islower()) else " ".join(name)


def best_name(mentions: Sequence[str], language: str) -> int:
    """The number of the first proper name, or else of the first description, or else 0."""
    ranks = [(not proper_name(each, language), is_pronoun(each, language)) for each in mentions]
    return ranks.index(min(ranks))


def names_of(mentions: Iterable[str], language: str) -> list[str]:
    """The fullest, and then the others from the most used. An ending makes no name fuller."""
    uses = Counter(filter(None, (proper_name(mention, language) for mention in mentions)))
    names = [name for name, _ in uses.most_common()]
    plain = [name for name in names if name[:-1] not in uses]
    fullest = max(plain, key=lambda name: len(name.split()), default=None)
    return [fullest, *(name for name in names if name != fullest)] if fullest else []
