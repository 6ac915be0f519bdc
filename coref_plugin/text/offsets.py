"""From mentions as slices of a text to mentions as words."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate, pairwise
from operator import itemgetter

from more_itertools import split_when

from coref_plugin._util.change_counts import Changes
from coref_plugin.document import CharSpan, Document, Span
from coref_plugin.errors import CorefError

CharClusters = Iterable[Iterable[Sequence[int]]]
_RUN = re.compile(r"\S+")


def document_over(
    text: str,
    sentences: list[list[CharSpan]],
    char_clusters: CharClusters,
    name: str,
    changes: Changes,
    spellings: Mapping[CharSpan, str] | None = None,
) -> Document:
    """Build a document from its words' slices. Words and sentences give way to mentions.

    `spellings` has the words that are not spelled as their slices are.
    """
    trimmed = [_trimmed(text, cluster, changes) for cluster in char_clusters]
    if mentions := [span for cluster in trimmed for span in cluster]:
        sentences = _with_words_at_edges(text, sentences, mentions)
        edges = sorted({edge for span in mentions for edge in span})
        whole = sum(map(len, sentences))
        sentences = [_split_words(text, sentence, edges) for sentence in sentences]
        changes["words split at the edge of a mention"] += sum(map(len, sentences)) - whole
    offsets = [word for sentence in sentences for word in sentence]
    starts, ends = [start for start, _ in offsets], [end for _, end in offsets]
    clusters = [
        [(bisect_left(starts, start), bisect_right(ends, end) - 1) for start, end in cluster]
        for cluster in filter(None, trimmed)
    ]
    spelled = spellings or {}
    words = [spelled.get((start, end)) or text[start:end] for start, end in offsets]
    bounds = outside_mentions(list(accumulate(map(len, sentences), initial=0)), clusters)
    grouped = [words[start:stop] for start, stop in pairwise(bounds) if start < stop]
    return Document(name, grouped, clusters, text=text, offsets=offsets)


def with_mentions(document: Document, char_clusters: CharClusters, changes: Changes) -> Document:
    """A document that has a text, with these slices of it in place of its clusters."""
    assert document.text is not None and document.offsets is not None
    offsets, remaining = document.offsets, iter(document.offsets)
    sentences = [[next(remaining) for _ in sentence] for sentence in document.sentences]
    spellings = dict(zip(offsets, document.words))
    marked = document_over(document.text, sentences, char_clusters, document.id, changes, spellings)
    marked.genre = document.genre
    assert marked.offsets is not None
    starts = [start for start, _ in offsets]
    # A new word, or a piece of one that was split, has the speaker of the old word before it.
    old = [max(bisect_right(starts, start) - 1, 0) for start, _ in marked.offsets]
    if document.speakers:
        marked.speakers = [document.speakers[word] for word in old]
    if document.addressees:
        marked.addressees = [document.addressees[word] for word in old]
    if document.speaker_labels is not None:
        marked.speaker_labels = [
            (
                bisect_left(marked.offsets, offsets[first][0], key=itemgetter(0)),
                bisect_right(marked.offsets, offsets[last][1], key=itemgetter(1)) - 1,
                name,
            )
            for first, last, name in document.speaker_labels
        ]
    return marked


def _with_words_at_edges(
    text: str, sentences: list[list[CharSpan]], mentions: list[CharSpan]
) -> list[list[CharSpan]]:
    """Where a mention begins or ends between words, as in code or markup, that part gets words."""
    words = [word for sentence in sentences for word in sentence]
    starts, ends = [*(start for start, _ in words), len(text)], [0, *(end for _, end in words)]
    gaps = []
    for start, end in mentions:
        for character in start, end - 1:
            following = bisect_right(starts, character)
            if ends[following] <= character:
                gaps.append((max(start, ends[following]), min(end, starts[following])))
    if not gaps:
        return sentences
    done = 0
    for start, end in sorted(gaps):
        words += [run.span() for run in _RUN.finditer(text, max(start, done), end)]
        done = max(done, end)
    firsts = {sentence[0] for sentence in sentences if sentence}
    lasts = {sentence[-1] for sentence in sentences if sentence}
    return list(split_when(sorted(words), lambda word, after: word in lasts or after in firsts))


def _split_words(text: str, words: list[CharSpan], cuts: list[int]) -> list[CharSpan]:
    """A word that was broken over two lines holds white space, at which no piece may end."""
    pieces = []
    for word in words:
        parts = split_at([word], cuts)
        if len(parts) > 1:
            parts = [run.span() for part in parts for run in _RUN.finditer(text, *part)]
        pieces += parts
    return pieces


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


def is_aligned(document: Document) -> bool:
    """Whether `align` would find the document's offsets, so that they need not be stored."""
    if document.text is None or document.offsets is None:
        return True
    text, done = document.text, 0
    for word, (start, end) in zip(document.words, document.offsets):
        if end - start != len(word) or text.find(word, done, end) != start:
            return False
        done = end
    return True


def checked_offsets(text: str, offsets: Sequence[Sequence[int]], words: int) -> list[CharSpan]:
    """Stored offsets: for each word a slice of `text`, in order."""
    if len(offsets) != words:
        raise CorefError(f'"offsets" has {len(offsets)} slices for {words} words')
    done = 0
    for start, end in offsets:
        if not done <= start <= end <= len(text):
            raise CorefError(
                f'"offsets" must be slices of "text" in order, and [{start}, {end}] is not'
            )
        done = end
    return [(start, end) for start, end in offsets]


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


def outside_mentions(bounds: list[int], clusters: list[list[Span]]) -> list[int]:
    """Drop the sentence breaks that a mention crosses, as after the "Dr." of a name."""
    depth = [0] * (bounds[-1] + 1)
    for cluster in clusters:
        for first, last in cluster:
            depth[first + 1] += 1
            depth[last + 1] -= 1
    inside = list(accumulate(depth))
    return [bound for bound in bounds if not inside[bound]]
