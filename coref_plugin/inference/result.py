"""What a resolver gives back."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from coref_plugin.document import CharSpan, Document, Span
from coref_plugin.text.english.names import best_name
from coref_plugin.text.english.resolved_text import resolve_text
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


class Result:
    """The clusters of one document. A notebook shows it as marked-up text."""

    def __init__(
        self, document: Document, confidences: Mapping[Span, float], language: str, singletons: bool
    ) -> None:
        self._language = language
        self._singletons = singletons
        spaced = with_text(document)
        self.document: Document = document
        self.text: str = spaced.text or ""
        """The input, untouched. Words that came without a text are joined by spaces."""
        self.words: list[str] = document.words
        self.char_clusters: list[list[CharSpan]] = spaced.char_clusters or []
        self.clusters: list[Cluster] = []
        for spans, slices in zip(document.clusters, self.char_clusters):
            mentions = {
                (start, end): Mention(self.text[start:end], start, end, *span, confidences[span])
                for span, (start, end) in sorted(zip(spans, slices))
            }
            representative = mentions[best_name(self.text, slices) or min(slices)]
            self.clusters.append(Cluster(tuple(mentions.values()), representative))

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
