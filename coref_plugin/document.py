"""The one type that formats, scoring, rules and models share."""

from dataclasses import dataclass, field
from itertools import chain

Span = tuple[int, int]
"""The first and the last word of a mention, both inclusive, counted through the document."""

CharSpan = tuple[int, int]
"""The bounds of a Python slice of the text."""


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
    """For each word, its slice of `text`."""
    genre: str | None = None

    @property
    def words(self) -> list[str]:
        """All words in order. Each use builds a new list."""
        return list(chain.from_iterable(self.sentences))

    @property
    def mentions(self) -> list[Span]:
        """Each mention once, in text order."""
        return sorted(set(chain.from_iterable(self.clusters)))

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
