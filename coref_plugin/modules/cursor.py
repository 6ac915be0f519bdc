"""Keeps count of where we are in a document that is read a segment at a time."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate

from coref_plugin.document import Document, Span
from coref_plugin.encoders.segmenter import Segment, Segmenter
from coref_plugin.modules import string_match
from coref_plugin.modules.mentions import Place


@dataclass
class Window:
    """A segment, and what the document says about its words."""

    segment: Segment
    speakers: list[str] | None
    gold: list[Span]
    """The mentions that start here, counted from the segment's first word. They may run past it."""
    addressees: list[str] | None = None
    labels: list[tuple[int, int, str]] = field(default_factory=list)
    """The speakers' labels that lie here, counted in the same way."""
    parties: Sequence[str] = ()
    """The first three speakers of the whole document."""


def windows(document: Document, segmenter: Segmenter) -> Iterator[Window]:
    mentions, start = document.mentions, 0
    labels = sorted(document.speaker_labels or ())
    parties = list(filter(None, dict.fromkeys(document.speakers or ())))[:3]
    for segment in segmenter(document.sentences):
        end = start + len(segment.words)
        here = mentions[bisect_left(mentions, (start, 0)) : bisect_left(mentions, (end, 0))]
        gold = [(first - start, last - start) for first, last in here]
        named = labels[bisect_left(labels, (start,)) : bisect_left(labels, (end,))]
        yield Window(
            segment,
            document.speakers and document.speakers[start:end],
            gold,
            document.addressees and document.addressees[start:end],
            [(first - start, last - start, name) for first, last, name in named if last < end],
            parties,
        )
        start = end


@dataclass
class Cursor:
    """How much has been read."""

    words: int = 0
    subwords: int = 0
    sentences: int = 0
    mentions: int = 0

    def advance(self, window: Window, spans: Sequence[Span]) -> list[Place]:
        """Move past `window`, and place its mentions. `spans` count from its first word."""
        segment = window.segment
        numbered = enumerate(segment.sentence_lengths, self.sentences)
        sentence_of = [number for number, length in numbered for _ in range(length)]
        subword_of = list(accumulate(segment.subword_counts, initial=self.subwords))
        places = []
        for number, (first, last) in enumerate(spans, self.mentions):
            speaker = window.speakers[first] if window.speakers else ""
            places.append(
                Place(
                    first=self.words + first,
                    last=self.words + last,
                    number=number,
                    subword=subword_of[first],
                    sentence=sentence_of[first],
                    speaker=string_match.stable_hash(speaker) if speaker else 0,
                )
            )
        self.words += len(segment.words)
        self.subwords += len(segment.subwords)
        self.sentences += len(segment.sentence_lengths)
        self.mentions += len(spans)
        return places
