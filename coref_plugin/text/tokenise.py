"""Raw text to words and sentences that remember where they came from."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import regex

from coref_plugin import limits
from coref_plugin._util.change_counts import Changes
from coref_plugin.document import CharSpan, Document
from coref_plugin.errors import CorefError
from coref_plugin.text.identification import language_of
from coref_plugin.text.languages import pipeline
from coref_plugin.text.layout import without_layout
from coref_plugin.text.offsets import CharClusters, document_over, split_at, with_mentions
from coref_plugin.text.rewriting import RewrittenText
from coref_plugin.text.sentences import sentences_of_text
from coref_plugin.text.speakers.turn import Transcript, Turn

# spaCy's rules take quadratic time on a long run without spaces, so it gets the run in pieces.
LONG_RUN = re.compile(r"(?<!\S)\S{200,}")
PIECE = 200
# It would also leave "No!—she" in one word, and take the end of "said I." for an initial.
CUT = regex.compile(r"—+|\b[a-z]+ I\K\.(?! [A-Z]\.)")
# Chinese has no spaces. Each character is a word in any language, as it is for spaCy's "zh".
IDEOGRAPH = re.compile("[\u3001\u3002\u3400-\u9fff\uff01\uff0c\uff1f]")


def tokenise(
    text: str,
    *,
    id: str = "",
    language: str = "en",
    char_clusters: CharClusters | None = None,
    changes: Changes | None = None,
    find_speakers: bool = True,
) -> Document:
    """Split the text so that each of `char_clusters`' slices is a run of words in one sentence.

    Words are free of layout, and their offsets are those of the untouched text.
    What had to be adjusted is added to `changes`, or else logged as a warning.
    """
    limits.check_unicode(text)
    if len(text) > limits.WORDS and len(text.split(maxsplit=limits.WORDS)) > limits.WORDS:
        raise CorefError(limits.TOO_MANY_WORDS)
    language = language_of(text, language)
    tokenizer = pipeline(language).tokenizer
    plain, transcript = without_layout(text, language, find_speakers)
    cuts = sorted({edge for found in IDEOGRAPH.finditer(plain.text) for edge in found.span()})
    words = split_at(list(_words(plain.text, tokenizer)), cuts)
    sentences, spellings = _in_source(plain, sentences_of_text(plain.text, words, language))
    # Labels are marked as mentions are, so that each is whole words in one sentence.
    labels = [[(label.start, label.end)] for label in transcript.labels]
    document = document_over(text, sentences, labels, id, Changes(), spellings)
    _add_speakers(document, transcript)
    if char_clusters:
        counted = Changes() if changes is None else changes
        document = with_mentions(document, char_clusters, counted)
        if changes is None:
            counted.warn(id or "text")
    return document


def _words(text: str, tokenizer: Any) -> Iterator[CharSpan]:
    cuts = [cut for run in LONG_RUN.finditer(text) for cut in range(*run.span(), PIECE)]
    cuts += [edge for found in CUT.finditer(text) for edge in found.span()]
    for end, stop in pairwise([0, *sorted(cuts), len(text)]):
        # Some tokenisers, such as MeCab for Korean, drop white space: their own offsets drift.
        for token in tokenizer(text[end:stop]):
            if word := token.text.strip():
                start = text.find(word, end, stop)
                if start < 0:
                    raise CorefError(f"this language's tokeniser changed the text into {word!r}")
                end = start + len(word)
                yield start, end


def _in_source(
    plain: RewrittenText, sentences: list[list[CharSpan]]
) -> tuple[list[list[CharSpan]], dict[CharSpan, str]]:
    """The words' slices of the untouched text, and the spelling of each."""
    if plain.text is plain.source:
        return sentences, {}
    spellings: dict[CharSpan, str] = {}
    placed: list[list[CharSpan]] = []
    last = 0, 0
    for sentence in sentences:
        placed.append([])
        for start, end in sentence:
            word, span = plain.text[start:end], plain.source_of(start, end)
            if span[0] < last[1]:  # two words from one character, such as a ligature, are one
                word, span = spellings.pop(last) + word, (last[0], span[1])
                next(each for each in reversed(placed) if each).pop()
            spellings[last := span] = word
            placed[-1].append(span)
    return placed, spellings


def _add_speakers(document: Document, transcript: Transcript) -> None:
    """The document comes with one cluster for each label."""
    spans, document.clusters = [span for (span,) in document.clusters], []
    if not any(turn.speaker for turn in transcript.turns):
        return
    turns = [Turn(0, ""), *transcript.turns]
    starts = [turn.start for turn in turns]
    turn_of = [turns[bisect_right(starts, start) - 1] for start, _ in document.offsets or []]
    document.speakers = [turn.speaker for turn in turn_of]
    if any(turn.addressee is not None for turn in turns):
        document.addressees = [turn.addressee or "" for turn in turn_of]
    labels = zip(spans, transcript.labels, strict=True)
    document.speaker_labels = sorted({(*span, label.name) for span, label in labels})
