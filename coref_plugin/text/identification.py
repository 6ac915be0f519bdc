"""Whether a text is plainly not English."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from coref_plugin.text.english.words import is_a

_SAMPLE = 200  # words
_LEAST_LETTERS = 25
_ENGLISH_SHARE = 0.25  # of function words, from which the identifier need not be loaded
_SURE = 0.99
_CLOSED = ("determiner", "pronoun", "preposition", "conjunction", "auxiliary", "modal")


def other_language(words: Sequence[str]) -> str | None:
    """Its ISO 639 code. None for English, and wherever there is doubt."""
    sample = [word for word in words[:_SAMPLE] if word.isalpha() and not word.istitle()]
    closed = sum(is_a(word, *_CLOSED) for word in sample)
    if sum(map(len, sample)) < _LEAST_LETTERS or closed >= _ENGLISH_SHARE * len(sample):
        return None
    ranked = _identifier().rank(" ".join(words[:_SAMPLE]))
    return ranked[0][0] if dict(ranked)["en"] < 1 - _SURE else None


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
