"""The one type that formats, scoring, rules and models share."""

from dataclasses import dataclass, field
from itertools import chain
from zlib import crc32

Span = tuple[int, int]
"""The first and the last word of a mention, both inclusive, counted through the document."""

CharSpan = tuple[int, int]
"""The bounds of a Python slice of the text."""


@dataclass(frozen=True, slots=True, repr=False)
class Columns:
    """The lines of a CoNLL file, for the writer of that format to put other clusters into."""

    format: str
    lines: list[str]
    word_lines: list[int]
    """For each word, its place in `lines`."""
    checksum: int
    """Of the document as it was read. The lines do not hold for one that has changed since."""
    no_mention: str = "-"

    def __repr__(self) -> str:
        content = crc32("\n".join(self.lines).encode(errors="replace"))
        return f"<{len(self.lines)} lines of {self.format}, {content:08x}>"


@dataclass(slots=True)
class Document:
    """Words in sentences, and the clusters of mentions that corefer. Plain data."""

    id: str
    sentences: list[list[str]]
    clusters: list[list[Span]] = field(default_factory=list)
    speakers: list[str] | None = None
    """One name a word; the empty string where the speaker is unknown."""
    text: str | None = None
    """The untouched text, where the words came from one. It comes with `offsets`."""
    offsets: list[CharSpan] | None = None
    """For each word, its slice of `text`, in order and without overlap.

    A word may differ from its slice, as a ligature does, and markup may lie between words.
    """
    genre: str | None = None
    addressees: list[str] | None = None
    """For each word, who is spoken to, where the text says so, as a mail's To line does."""
    speaker_labels: list[tuple[int, int, str]] | None = None
    """The first and last word of each label, such as the "Ana" of "Ana: Hi", and whom it names."""
    columns: Columns | None = field(default=None, compare=False)
    entity_types: list[tuple[int, int, str]] | None = field(default=None, compare=False)
    """The first and last word of a mention, and the type of its entity, such as "person"."""
    quotations: list[tuple[int, int, Span | None]] | None = field(default=None, compare=False)
    """The first and last word of each piece of quoted speech, and a mention of its speaker."""

    @property
    def words(self) -> list[str]:
        """All words in order. Each use builds a new list."""
        return list(chain.from_iterable(self.sentences))

    @property
    def mentions(self) -> list[Span]:
        """Each mention once, in text order."""
        return sorted(set(chain.from_iterable(self.clusters)))

    @property
    def cluster_types(self) -> list[str | None]:
        """The type of each cluster, where it is known."""
        known = {(first, last): name for first, last, name in self.entity_types or ()}
        return [next(filter(None, map(known.get, cluster)), None) for cluster in self.clusters]

    @property
    def char_clusters(self) -> list[list[CharSpan]] | None:
        """The clusters as slices of `text`, or None for a document of words alone."""
        offsets = self.offsets
        if offsets is None:
            return None
        return [
            [(offsets[first][0], offsets[last][1]) for first, last in cluster]
            for cluster in self.clusters
        ]
