"""How common a word is, from pyspellchecker's counts. They load on first use."""

from collections.abc import Mapping
from functools import cache


def frequency(word: str, language: str) -> float:
    """Uses in a million words; 0 for an unknown word. A language with no counts gets English."""
    counts, total = _counts(language.lower())
    return counts.get(word.lower(), 0) * 1e6 / total


@cache
def _counts(language: str) -> tuple[Mapping[str, int], int]:
    from spellchecker import SpellChecker

    known = language in SpellChecker.languages()
    counts = SpellChecker(language=language if known else "en").word_frequency
    return counts.dictionary, counts.total_words
