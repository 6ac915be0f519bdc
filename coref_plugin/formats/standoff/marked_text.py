"""A document as annotation tools take it: a text, and chains of slices."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count

from coref_plugin._util.change_counts import Changes
from coref_plugin.document import CharSpan, Document
from coref_plugin.formats.clusters import repeats
from coref_plugin.text.spans import with_text

MENTION = "Mention"
RELATION = "Coreference"


def marked_text(document: Document, changes: Changes) -> tuple[Document, list[list[CharSpan]]]:
    """The document with a text, and its clusters in order. Words alone get a line a sentence."""
    if document.text is None or document.offsets is None:
        lines = "\n".join(" ".join(sentence) for sentence in document.sentences if sentence)
        document = replace(with_text(replace(document, text=None)), text=lines)
        changes["documents written without their speakers"] += any(document.speakers or [])
    changes["documents written without their genre"] += bool(document.genre)
    changes["repeated spans, whose clusters will be read back as one"] += repeats(document.clusters)
    text, chains = document.text or "", []
    for cluster in document.char_clusters or []:
        spans = sorted({_trimmed(text, *span) for span in cluster if text[slice(*span)].strip()})
        changes["mentions of nothing but whitespace dropped"] += len(set(cluster)) - len(spans)
        chains.append(spans)
    return document, sorted(filter(None, chains))


def numbered(chains: list[list[CharSpan]]) -> Iterator[tuple[int, CharSpan, bool]]:
    """Each mention's number from 1, its slice, and whether it corefers with the number before."""
    numbers = count(1)
    for chain in chains:
        for position, span in enumerate(chain):
            yield next(numbers), span, position > 0


def _trimmed(text: str, start: int, end: int) -> CharSpan:
    return end - len(text[start:end].lstrip()), start + len(text[start:end].rstrip())
