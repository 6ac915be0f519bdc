"""Raw text to words and sentences that remember where they came from."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from typing import Any

from coref_plugin.document import CharSpan, Document
from coref_plugin.errors import CorefError
from coref_plugin.formats import limits
from coref_plugin.formats.changes import Changes
from coref_plugin.formats.offsets import CharClusters, document_over, split_at

# spaCy's rules take quadratic time on a long run without spaces, so it gets the run in pieces.
LONG_RUN = re.compile(r"(?<!\S)\S{200,}")
PIECE = 200
# Chinese has no spaces. Each character is a word in any language, as it is for spaCy's "zh".
IDEOGRAPH = re.compile("[\u3001\u3002\u3400-\u9fff\uff01\uff0c\uff1f]")
LINE_END = re.compile(r"\r\n?|\n")
SURROGATE = re.compile("[\ud800-\udfff]")
# A tokeniser remembers each word it has seen. Past this many, a new one is made.
VOCABULARY = 100_000


def tokenise(
    text: str,
    *,
    id: str = "",
    language: str = "en",
    char_clusters: CharClusters | None = None,
    changes: Changes | None = None,
) -> Document:
    """Split the text so that each of `char_clusters`' slices is a run of words in one sentence.

    What had to be adjusted is added to `changes`, or else logged as a warning.
    """
    check_unicode(text)
    if len(text) > limits.WORDS and len(text.split(maxsplit=limits.WORDS)) > limits.WORDS:
        raise CorefError(limits.TOO_MANY_WORDS)
    counted = Changes() if changes is None else changes
    document = document_over(text, _sentences(text, language), char_clusters or [], id, counted)
    if changes is None:
        counted.warn(id or "text")
    return document


def check_unicode(text: str) -> None:
    if found := SURROGATE.search(text):
        raise CorefError(f"the text holds half of a surrogate pair, {found[0]!a}")


@cache
def _pipeline(language: str) -> Any:
    import spacy

    try:
        if not re.fullmatch(r"[A-Za-z]{2,3}", language):
            raise ImportError("expected a code such as en, zh or ar")
        pipeline = spacy.blank(language.lower())
    except ImportError as error:
        raise CorefError(f"spaCy has no tokeniser for the language {language!r}: {error}") from None
    pipeline.add_pipe("sentencizer")
    return pipeline


def _sentences(text: str, language: str) -> list[list[CharSpan]]:
    from spacy.tokens import Doc

    if len(_pipeline(language).vocab) > VOCABULARY:
        _pipeline.cache_clear()
    pipeline = _pipeline(language)
    cuts = sorted({edge for found in IDEOGRAPH.finditer(text) for edge in found.span()})
    words = split_at(list(_words(text, pipeline.tokenizer)), cuts)
    if not words:
        return []
    # The sentencizer sees no whitespace, so that spacing cannot change where sentences end.
    tokens = Doc(pipeline.vocab, words=[text[start:end] for start, end in words])
    starts = {0, len(words)}
    for sentence in pipeline.get_pipe("sentencizer")(tokens).sents:
        # It leaves an opening quote or bracket with the sentence before.
        start = sentence.start
        while start > 0 and tokens[start - 1].is_punct and words[start - 1][1] == words[start][0]:
            start -= 1
        spaced = start == 0 or words[start - 1][1] < words[start][0]
        starts.add(start if spaced else sentence.start)
    for number, ((_, end), (start, _)) in enumerate(pairwise(words), 1):
        if start - end > 1 and len(LINE_END.findall(text, end, start)) > 1:
            starts.add(number)
    return [words[start:stop] for start, stop in pairwise(sorted(starts))]


def _words(text: str, tokenizer: Any) -> Iterator[CharSpan]:
    cuts = [cut for run in LONG_RUN.finditer(text) for cut in range(*run.span(), PIECE)]
    for start, stop in pairwise([0, *cuts, len(text)]):
        for token in tokenizer(text[start:stop]):
            if not token.text.isspace():
                yield start + token.idx, start + token.idx + len(token)
