"""What has been found in a document so far: the one part of prediction that grows with it."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from heapq import merge
from typing import Any, NamedTuple

from coref_plugin.document import Document, Span


class Entity(NamedTuple):
    spans: tuple[Span, ...]
    type: str | None = None


@dataclass(frozen=True)
class Found:
    """The findings at one moment. It shares each `Entity` with those before, so it is cheap."""

    entities: dict[int, Entity]
    merged: dict[int, int]
    quotations: list[tuple[int, int, int | None]]
    shown: list[Entity]
    """Without the singletons that are not wanted, and in no order."""
    has_types: bool

    def of(self, document: Document) -> Document:
        """`document` with these findings."""
        shown = sorted(self.shown)
        types = [(*spans[0], name) for spans, name in shown if name]
        quotations = [(first, last, self._mention_of(who)) for first, last, who in self.quotations]
        return replace(
            document,
            clusters=[list(spans) for spans, _ in shown],
            entity_types=types if self.has_types else None,
            quotations=quotations or None,
        )

    def _mention_of(self, number: int | None) -> Span | None:
        """None too for an entity whose mentions have all been moved to others."""
        entity = None if number is None else self.entities.get(_current(number, self.merged))
        return entity.spans[0] if entity else None


class Findings:
    """Entities go by their ids in memory. The links of the part being read can still be changed."""

    def __init__(self, type_names: list[str] | None, singletons: bool = False) -> None:
        self._type_names = type_names
        self._singletons = singletons
        self._ended: dict[int, Entity] = {}  # without the mentions of this part
        self._shown: dict[int, Entity] = {}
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
        entity = _current(entity, self._merged)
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
        if len(self._members[entity]) != 1 or entity in self._ended:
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
        self._shown.pop(entity, None)
        if ended := self._ended.pop(entity, None):
            self._ended[other] = Entity(tuple(merge(ended.spans, self._spans(other))))
        self._members.setdefault(other, set())  # so that `end_part` sees to its type
        if entity in self._types:
            self._types[other] = self._types.get(other, 0) + self._types.pop(entity)

    def add_quotations(self, spans: Iterable[Span], speaker: int | None) -> None:
        self._quotations += [(*self._in_whole(span), speaker) for span in spans]

    def add_tagged(self, spans: Iterable[Span]) -> None:
        self.tagged.update(map(self._in_whole, spans))

    def end_part(self, words: int) -> None:
        new: dict[int, list[Span]] = {entity: [] for entity in self._members}
        for span, entity in self.links.items():
            new[entity].append(self._in_whole(span))
        for entity, own in new.items():
            if spans := self._spans(entity) + tuple(own):
                self._ended[entity] = Entity(spans, self.type_of(entity))
                if len(spans) > 1 or (self._singletons and spans[0] in self.detected):
                    self._shown[entity] = self._ended[entity]
        self.links, self._start = {}, self._start + words
        self._members.clear()

    def so_far(self) -> Found:
        """Those of all parts that have ended."""
        tables = self._ended.copy(), self._merged.copy(), self._quotations.copy()
        return Found(*tables, list(self._shown.values()), bool(self._type_names))

    def _spans(self, entity: int) -> tuple[Span, ...]:
        return self._ended[entity].spans if entity in self._ended else ()

    def _in_whole(self, span: Span) -> Span:
        return span[0] + self._start, span[1] + self._start

    def _link(self, span: Span, entity: int) -> None:
        if span in self.links:
            self._members[self.links[span]].discard(span)
        self.links[span] = entity
        self._members[entity].add(span)


def _current(entity: int, merged: dict[int, int]) -> int:
    while entity in merged:
        entity = merged[entity]
    return entity
