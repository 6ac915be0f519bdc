"""What a resolver gives back."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from coref_plugin.document import CharSpan, Document, Span
from coref_plugin.text.english.names import best_name
from coref_plugin.text.english.resolved_text import Edit, edits, resolve_text
from coref_plugin.text.spans import with_text


@dataclass(frozen=True, slots=True)
class Mention:
    text: str
    start: int
    end: int
    """`result.text[start:end]` is the mention."""
    first: int
    last: int
    """Its first and last word in `result.words`."""
    confidence: float
    """From 0 to 1: the probability of its link or, for a first mention, of having none."""


@dataclass(frozen=True, slots=True)
class Cluster:
    """The mentions of one entity, in text order."""

    mentions: tuple[Mention, ...]
    representative: Mention
    """The first proper name, or else the first description, or else the first mention."""

    def __iter__(self) -> Iterator[Mention]:
        return iter(self.mentions)

    def __len__(self) -> int:
        return len(self.mentions)

    def __repr__(self) -> str:
        return f"Cluster({[mention.text for mention in self]})"


def cluster_of(
    spans: Iterable[Span],
    text: str,
    offsets: Sequence[CharSpan],
    confidences: Mapping[Span, float],
    earlier: Cluster | None = None,
) -> Cluster:
    """`earlier` holds mentions of the same entity that come before these."""
    mentions = {}
    for first, last in sorted(spans):
        start, end = offsets[first][0], offsets[last][1]
        mentions[start, end] = Mention(
            text[start:end], start, end, first, last, confidences[first, last]
        )
    new = tuple(mentions.values())
    if earlier:
        mentions[earlier.representative.start, earlier.representative.end] = earlier.representative
    representative = mentions[best_name(text, list(mentions)) or min(mentions)]
    return Cluster(earlier.mentions + new if earlier else new, representative)


class Result:
    """The clusters of one document. A notebook shows it as marked-up text."""

    def __init__(
        self, document: Document, confidences: Mapping[Span, float], language: str, singletons: bool
    ) -> None:
        self.document: Document = document
        self._confidences = confidences
        self._language = language
        self._singletons = singletons

    @cached_property
    def _spaced(self) -> Document:
        return with_text(self.document)

    @cached_property
    def text(self) -> str:
        """The input, untouched. Words that came without a text are joined by spaces."""
        return self._spaced.text or ""

    @cached_property
    def words(self) -> list[str]:
        return self.document.words

    @cached_property
    def char_clusters(self) -> list[list[CharSpan]]:
        return self._spaced.char_clusters or []

    @cached_property
    def clusters(self) -> list[Cluster]:
        offsets = self._spaced.offsets or []
        return [
            cluster_of(spans, self.text, offsets, self._confidences)
            for spans in self.document.clusters
        ]

    def edits(self) -> list[Edit]:
        """The replacements that make `resolved_text()` of `text`, in order. English only."""
        return edits(self.text, self.char_clusters, language=self._language)

    def resolved_text(self) -> str:
        """The text with names in the place of pronouns. English only."""
        return resolve_text(self.text, self.char_clusters, language=self._language)

    def to_json(self) -> dict[str, Any]:
        """One line of the `jsonl` format."""
        from coref_plugin.formats.json.jsonl import to_json

        return to_json(self.document)

    def to_html(self, gold: Document | None = None) -> str:
        """A self-contained page. With `gold`, it marks the mistakes."""
        return self._html(gold, whole_page=True)

    def _repr_html_(self) -> str:
        return self._html(None, whole_page=False)

    def _html(self, gold: Document | None, whole_page: bool) -> str:
        from coref_plugin.inference.page import render
        from coref_plugin.inference.page.view import view

        return "".join(render([view(self.document, gold, self._singletons)], whole_page=whole_page))

    def __repr__(self) -> str:
        return f"Result({self.clusters})"
