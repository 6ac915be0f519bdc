"""Which language a text is in."""

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import islice
from typing import Any

import regex

from coref_plugin.text.english.words import is_a
from coref_plugin.text.languages import OTHER_CODES, has_rules

AUTO = "auto"
"""In the place of a language's code: identify each text's own."""

_SAMPLE = 200  # words
_WORD = regex.compile(r"[\p{L}\p{M}]{1,40}")
_LEAST_LETTERS = 25
_ENGLISH_SHARE = 0.25  # of function words, from which the identifier need not be loaded
_SURE = 0.99
_CLOSED = ("determiner", "pronoun", "preposition", "conjunction", "auxiliary", "modal")


def other_language(words: Sequence[str]) -> str | None:
    """Its ISO 639 code, if it is plainly not English. None wherever there is doubt."""
    telling = _telling(words[:_SAMPLE])
    if sum(map(len, telling)) < _LEAST_LETTERS or _looks_english(telling):
        return None
    return _unless_english(words[:_SAMPLE])


def language_of(text: str | Iterable[str], setting: str) -> str:
    """`setting`, unless it is AUTO. Then a language that spaCy has rules for, or else "xx"."""
    if setting != AUTO:
        return setting
    found = (word[0] for word in _WORD.finditer(text)) if isinstance(text, str) else text
    words = list(islice(found, _SAMPLE))
    if _looks_english(_telling(words)) or (code := _unless_english(words)) is None:
        return "en"
    return OTHER_CODES.get(code, code) if has_rules(code) else "xx"


def _telling(words: Sequence[str]) -> list[str]:
    """Names and numbers say nothing of the language."""
    return [word for word in words if _WORD.fullmatch(word) and not word.istitle()]


def _looks_english(words: Sequence[str]) -> bool:
    return sum(is_a(word, *_CLOSED) for word in words) >= _ENGLISH_SHARE * len(words)


def _unless_english(words: Sequence[str]) -> str | None:
    ranked = _identifier().rank(" ".join(words))
    return ranked[0][0] if dict(ranked)["en"] < 1 - _SURE else None


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
