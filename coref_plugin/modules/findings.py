"""What has been found in a document so far: the one part of prediction that grows with it."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from heapq import merge
from typing import Any

from coref_plugin.document import Document, Span


class Findings:
    """Entities go by their ids in memory. The links of the part being read can still be changed."""

    def __init__(self, type_names: list[str] | None) -> None:
        self._type_names = type_names
        self._clusters: dict[int, list[Span]] = {}
        self._types: dict[int, Any] = {}  # the summed probabilities of each one's mentions
        self._merged: dict[int, int] = {}
        self._quotations: list[tuple[int, int, int | None]] = []
        self._start = 0
        self._members: defaultdict[int, set[Span]] = defaultdict(set)  # `links`, by entity
        self.links: dict[Span, int] = {}
        """The entity of each mention of this part, counted from the part's first word."""
        self.confidences: dict[Span, float] = {}
        self.detected: set[Span] = set()
        """The sure mentions. The others count only if they are linked."""
        self.tagged: set[Span] = set()
        """Each quoted "I" whose turn has a "said Ann"."""

    def add(self, span: Span, entity: int, confidence: float, is_sure: bool, types: Any) -> None:
        """`span` counts through the whole document."""
        entity = self._current(entity)
        self._link((span[0] - self._start, span[1] - self._start), entity)
        self.confidences[span] = confidence
        if is_sure:
            self.detected.add(span)
        if types is not None:
            self._types[entity] = self._types.get(entity, 0) + types

    def type_of(self, entity: int) -> str | None:
        if not self._type_names or entity not in self._types:
            return None
        return self._type_names[self._types[entity].argmax()]

    def adds_nothing(self, entity: int, other: int) -> bool:
        """Whether `entity` is one mention, and that doubtful or within one of `other`'s."""
        if len(self._members[entity]) != 1 or entity in self._clusters:
            return False
        ((first, last),) = self._members[entity]
        is_unsure = self._in_whole((first, last)) not in self.detected
        return is_unsure or any(a <= first and last <= b for a, b in self._members[other])

    def move(self, span: Span, entity: int, confidence: float) -> None:
        if self.links[span] != entity:
            self._link(span, entity)
            self.confidences[self._in_whole(span)] = confidence

    def merge(self, entity: int, other: int) -> None:
        """`entity` becomes `other`, here and whenever memory links to it again."""
        self._merged[entity] = other
        for span in self._members.pop(entity, ()):
            self._link(span, other)
        if spans := self._clusters.pop(entity, None):
            self._clusters[other] = list(merge(spans, self._clusters.get(other, [])))
        if entity in self._types:
            self._types[other] = self._types.get(other, 0) + self._types.pop(entity)

    def add_quotations(self, spans: Iterable[Span], speaker: int | None) -> None:
        self._quotations += [(*self._in_whole(span), speaker) for span in spans]

    def add_tagged(self, spans: Iterable[Span]) -> None:
        self.tagged.update(map(self._in_whole, spans))

    def end_part(self, words: int) -> None:
        for span, entity in self.links.items():
            self._clusters.setdefault(entity, []).append(self._in_whole(span))
        self.links, self._start = {}, self._start + words
        self._members.clear()

    def of(self, document: Document, singletons: bool) -> Document:
        """`document` with the findings of all parts that have ended."""
        shown = sorted(
            (list(spans), entity)
            for entity, spans in self._clusters.items()
            if len(spans) > 1 or (singletons and spans[0] in self.detected)
        )
        types = [(*spans[0], name) for spans, entity in shown if (name := self.type_of(entity))]
        quotations = [(first, last, self._mention_of(who)) for first, last, who in self._quotations]
        return replace(
            document,
            clusters=[spans for spans, _ in shown],
            entity_types=types if self._type_names else None,
            quotations=quotations or None,
        )

    def _in_whole(self, span: Span) -> Span:
        return span[0] + self._start, span[1] + self._start

    def _link(self, span: Span, entity: int) -> None:
        if span in self.links:
            self._members[self.links[span]].discard(span)
        self.links[span] = entity
        self._members[entity].add(span)

    def _mention_of(self, entity: int | None) -> Span | None:
        """None too for an entity whose mentions have all been moved to others."""
        spans = None if entity is None else self._clusters.get(self._current(entity))
        return spans[0] if spans else None

    def _current(self, entity: int) -> int:
        while entity in self._merged:
            entity = self._merged[entity]
        return entity
