"""From mentions as slices of a text to mentions as words."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from itertools import accumulate, pairwise

from coref_plugin._util.change_counts import Changes
from coref_plugin.document import CharSpan, Document, Span
from coref_plugin.errors import CorefError

CharClusters = Iterable[Iterable[Sequence[int]]]


def document_over(
    text: str,
    sentences: list[list[CharSpan]],
    char_clusters: CharClusters,
    name: str,
    changes: Changes,
) -> Document:
    """Build a document from its words' slices. Words and sentences give way to mentions."""
    trimmed = [_trimmed(text, cluster, changes) for cluster in char_clusters]
    edges = sorted({edge for cluster in trimmed for span in cluster for edge in span})
    pieces = [split_at(sentence, edges) for sentence in sentences]
    changes["words split at the edge of a mention"] += sum(map(len, pieces)) - sum(
        map(len, sentences)
    )
    offsets = [word for sentence in pieces for word in sentence]
    starts, ends = [start for start, _ in offsets], [end for _, end in offsets]
    clusters = []
    for cluster in filter(None, trimmed):
        spans = [
            (bisect_left(starts, start), bisect_right(ends, end) - 1) for start, end in cluster
        ]
        for (first, last), (start, end) in zip(spans, cluster):
            if first > last:
                raise CorefError(f"the span [{start}, {end}] holds no word")
        clusters.append(spans)
    words = [text[start:end] for start, end in offsets]
    bounds = _outside_mentions(list(accumulate(map(len, pieces), initial=0)), clusters)
    grouped = [words[start:stop] for start, stop in pairwise(bounds) if start < stop]
    return Document(name, grouped, clusters, text=text, offsets=offsets)


def with_mentions(document: Document, char_clusters: CharClusters, changes: Changes) -> Document:
    """A document that has a text, with these slices of it in place of its clusters."""
    assert document.text is not None and document.offsets is not None
    offsets = iter(document.offsets)
    sentences = [[next(offsets) for _ in sentence] for sentence in document.sentences]
    marked = document_over(document.text, sentences, char_clusters, document.id, changes)
    marked.genre = document.genre
    if document.speakers is not None:
        # A word that was split hands its speaker on to its later pieces.
        speaker_at = dict(zip((start for start, _ in document.offsets), document.speakers))
        speaker = ""
        marked.speakers = [
            speaker := speaker_at.get(start, speaker) for start, _ in marked.offsets or []
        ]
    return marked


def split_at(words: list[CharSpan], cuts: list[int]) -> list[CharSpan]:
    """Split each word at those of the sorted `cuts` that fall inside it."""
    if not cuts:
        return words
    return [
        piece
        for start, end in words
        for piece in pairwise(
            [start, *cuts[bisect_right(cuts, start) : bisect_left(cuts, end)], end]
        )
    ]


def align(text: str, sentences: list[list[str]]) -> list[list[CharSpan]]:
    """Find each word in the text, in order."""
    found: list[list[CharSpan]] = []
    end = 0
    for sentence in sentences:
        found.append([])
        for word in sentence:
            start = text.find(word, end)
            if start < 0:
                raise CorefError(
                    f'"text" does not have the word {word[:40]!r} after character {end}'
                )
            end = start + len(word)
            found[-1].append((start, end))
    return found


def _trimmed(text: str, cluster: Iterable[Sequence[int]], changes: Changes) -> list[CharSpan]:
    spans = []
    for start, end in cluster:
        if not 0 <= start < end <= len(text):
            raise CorefError(
                f"the span [{start}, {end}] is not a slice of a text of {len(text)} characters"
            )
        given = start, end
        while start < end and text[start].isspace():
            start += 1
        while start < end and text[end - 1].isspace():
            end -= 1
        if start == end:
            changes["mentions of nothing but whitespace dropped"] += 1
            continue
        changes["mentions trimmed of whitespace"] += (start, end) != given
        spans.append((start, end))
    return spans


def _outside_mentions(bounds: list[int], clusters: list[list[Span]]) -> list[int]:
    """Drop the sentence breaks that a mention crosses, as after the "Dr." of a name."""
    depth = [0] * (bounds[-1] + 1)
    for cluster in clusters:
        for first, last in cluster:
            depth[first + 1] += 1
            depth[last + 1] -= 1
    inside = list(accumulate(depth))
    return [bound for bound in bounds if not inside[bound]]
