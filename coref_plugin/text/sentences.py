"""Where sentences end: the one splitter, for raw text, lists of words and spaCy's tokens."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import TypeVar

from coref_plugin.document import CharSpan
from coref_plugin.limits import check_unicode
from coref_plugin.text.identification import language_of
from coref_plugin.text.languages import pipeline

LINE_END = re.compile(r"\r\n?|\n")

Word = TypeVar("Word")


def sentences_of_text(text: str, words: list[CharSpan], language: str) -> list[list[CharSpan]]:
    """Group the slices that are the text's words. A blank line ends a sentence too."""
    starts = set()
    tokens = _marked([text[start:end] for start, end in words], language)
    for first in _starts(tokens):
        # The sentencizer leaves an opening quote or bracket with the sentence before.
        start = first
        while start > 0 and tokens[start - 1].is_punct and words[start - 1][1] == words[start][0]:
            start -= 1
        spaced = start == 0 or words[start - 1][1] < words[start][0]
        starts.add(start if spaced else first)
    for number, ((_, end), (start, _)) in enumerate(pairwise(words), 1):
        if start - end > 1 and len(LINE_END.findall(text, end, start)) > 1:
            starts.add(number)
    return _split(words, starts)


def sentences_of_words(words: Sequence[str], language: str) -> list[list[str]]:
    check_unicode("".join(words))
    language = language_of(words, language)
    return _split(words, set(_starts(_marked([word or " " for word in words], language))))


def _marked(words: list[str], language: str) -> Sequence:
    """The sentencizer sees no whitespace, so that spacing cannot change where sentences end."""
    from spacy.tokens import Doc

    rules = pipeline(language)
    return rules.get_pipe("sentencizer")(Doc(rules.vocab, words=words))


def _starts(tokens: Sequence) -> list[int]:
    return [token.i for token in tokens if token.is_sent_start]


def _split(words: Sequence[Word], starts: set[int]) -> list[list[Word]]:
    return [list(words[start:stop]) for start, stop in pairwise(sorted({0, *starts, len(words)}))]
