"""spaCy's rules for the words and sentences of each language."""

import re
from functools import cache
from typing import Any

from coref_plugin.errors import CorefError

# A tokeniser remembers each word it has seen. Past this many, a new one is made.
VOCABULARY = 100_000
OTHER_CODES = {"no": "nb"}
# spaCy ends a sentence at these, and no mention could then hold "Sgt. Rey" or "Rey et al. (2020)".
_ENGLISH_ABBREVIATIONS = """Amb. Atty. Capt. Cmdr. Col. Cpl. Dept. Det. Drs. Esq. Fig. Figs. Fr. Ft.
Hon. Insp. Lt. Maj. Mlle. Mme. Msgr. Mx. Pres. Pvt. Sgt. Sr. Supt. Vol. al. approx.""".split()
# Cut up, these would give a name, "S".
_ENGLISH_PRONOUNS = [s + he for s in ("s/", "S/", "(s)", "(S)") for he in ("he", "He", "HE")]


def pipeline(language: str) -> Any:
    """A blank pipeline with a sentencizer."""
    if len(_pipeline(language).vocab) > VOCABULARY:
        _pipeline.cache_clear()
    return _pipeline(language)


@cache
def has_rules(language: str) -> bool:
    try:
        return pipeline(language) is not None
    except CorefError:
        return False


@cache
def function_words(language: str) -> frozenset[str]:
    """spaCy's stop words. They hold the pronouns and articles."""
    return frozenset(pipeline(language).Defaults.stop_words if has_rules(language) else ())


@cache
def _pipeline(language: str) -> Any:
    try:
        if not re.fullmatch(r"[A-Za-z]{2,3}", language):
            raise ImportError("expected a code such as en, zh or ar")
        blank = _blank(OTHER_CODES.get(language.lower(), language.lower()))
    except ImportError as error:
        raise CorefError(f"spaCy has no tokeniser for the language {language!r}: {error}") from None
    for word in _ENGLISH_ABBREVIATIONS + _ENGLISH_PRONOUNS if blank.lang == "en" else ():
        blank.tokenizer.add_special_case(word, [{"ORTH": word}])
    blank.add_pipe("sentencizer")
    return blank


def _blank(language: str) -> Any:
    import spacy

    try:
        return spacy.blank(language)
    except ImportError:
        if language != "ko":
            raise
    # Without MeCab, Korean is split at spaces and punctuation, as in spaCy's trained pipelines.
    return spacy.blank("ko", config={"nlp": {"tokenizer": {"@tokenizers": "spacy.Tokenizer.v1"}}})
