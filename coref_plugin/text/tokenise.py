"""Raw text to words and sentences that remember where they came from."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from coref_plugin import limits
from coref_plugin._util.change_counts import Changes
from coref_plugin.document import CharSpan, Document
from coref_plugin.errors import CorefError
from coref_plugin.text.languages import pipeline
from coref_plugin.text.offsets import CharClusters, document_over, split_at
from coref_plugin.text.sentences import sentences_of_text

# spaCy's rules take quadratic time on a long run without spaces, so it gets the run in pieces.
LONG_RUN = re.compile(r"(?<!\S)\S{200,}")
PIECE = 200
# Chinese has no spaces. Each character is a word in any language, as it is for spaCy's "zh".
IDEOGRAPH = re.compile("[\u3001\u3002\u3400-\u9fff\uff01\uff0c\uff1f]")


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
    limits.check_unicode(text)
    if len(text) > limits.WORDS and len(text.split(maxsplit=limits.WORDS)) > limits.WORDS:
        raise CorefError(limits.TOO_MANY_WORDS)
    counted = Changes() if changes is None else changes
    cuts = sorted({edge for found in IDEOGRAPH.finditer(text) for edge in found.span()})
    words = split_at(list(_words(text, pipeline(language).tokenizer)), cuts)
    sentences = sentences_of_text(text, words, language)
    document = document_over(text, sentences, char_clusters or [], id, counted)
    if changes is None:
        counted.warn(id or "text")
    return document


def _words(text: str, tokenizer: Any) -> Iterator[CharSpan]:
    cuts = [cut for run in LONG_RUN.finditer(text) for cut in range(*run.span(), PIECE)]
    for start, stop in pairwise([0, *cuts, len(text)]):
        for token in tokenizer(text[start:stop]):
            if not token.text.isspace():
                yield start + token.idx, start + token.idx + len(token)
