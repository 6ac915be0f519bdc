"""One document, laid out for the page's template."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import accumulate, pairwise

from coref_plugin.document import CharSpan, Document
from coref_plugin.inference.entities import Cluster, clusters_of
from coref_plugin.inference.page.comparison import align, gold_slices
from coref_plugin.text.english.cast import Cast
from coref_plugin.text.english.names import best_name
from coref_plugin.text.spans import with_text

_BLOCK = 3000  # characters


@dataclass(slots=True)
class Entity:
    number: int
    name: str
    size: int
    type: str | None = None
    aliases: tuple[str, ...] = ()


@dataclass(slots=True)
class Mark:
    span: CharSpan
    entity: Entity
    fault: str = ""
    """Empty, or `missed`, `spurious` or `mislinked`."""
    belongs_to: Entity | None = None
    """For a mislinked mention, its entity in gold."""
    height: int = 0
    """How many levels of mentions lie inside it; its box is that much larger."""


@dataclass(slots=True)
class View:
    id: str
    text: str
    entities: list[Entity] = field(default_factory=list)
    marks: list[Mark] = field(default_factory=list)
    faults: Counter[str] | None = None
    """None without gold."""

    def add_entity(self, cluster: Cluster) -> Entity:
        number = len(self.entities) + 1
        self.entities.append(
            Entity(number, cluster.name, len(cluster), cluster.type, cluster.aliases)
        )
        return self.entities[-1]

    def add_missed_entity(self, cluster: list[CharSpan]) -> Entity:
        start, end = best_name(self.text, cluster) or min(cluster)
        self.entities.append(Entity(len(self.entities) + 1, self.text[start:end], len(cluster)))
        return self.entities[-1]

    def pieces(self) -> Iterator[tuple[str, str | Mark]]:
        """`open`, `text`, `close` and `pause` events. A mention that crosses another pauses.

        A `block` event ends a run of lines, which a browser lays out only once it is in sight.
        """
        waiting = sorted(self.marks, key=lambda mark: (mark.span[0], -mark.span[1]), reverse=True)
        edges = sorted({0, len(self.text), *(edge for mark in waiting for edge in mark.span)})
        stack: list[Mark] = []
        block = 0
        for start, end in pairwise(edges):
            while waiting and waiting[-1].span[0] == start:
                stack.append(waiting.pop())
                yield "open", stack[-1]
            if not stack and (cut := self._block_end(block, start, end)):
                yield "text", self.text[start:cut]
                yield "block", ""
                block = start = cut
            yield "text", self.text[start:end]
            paused = []
            while any(mark.span[1] == end for mark in stack):
                mark = stack.pop()
                yield ("close" if mark.span[1] == end else "pause"), mark
                if mark.span[1] > end:
                    paused.append(mark)
            for mark in reversed(paused):
                stack.append(mark)
                yield "open", mark

    def _block_end(self, block: int, start: int, end: int) -> int:
        """After a line; or after a word, where lines are very long. 0 if there is no such place."""
        after_line = self.text.find("\n", max(start, block + _BLOCK), end) + 1
        return after_line or self.text.find(" ", max(start, block + 5 * _BLOCK), end) + 1


def view(
    document: Document,
    gold: Document | None = None,
    singletons: bool = True,
    cast: Cast | None = None,
    language: str = "en",
) -> View:
    """Without `singletons`, gold entities of one mention are not counted as missed."""
    shown = with_text(document)
    result = View(document.id, shown.text or "")
    if document.text is None:
        result.text = _sentence_a_line(shown)
    clusters = shown.char_clusters or []
    for cluster in clusters_of(shown, {}, cast, language):
        entity = result.add_entity(cluster)
        result.marks += [Mark((mention.start, mention.end), entity) for mention in cluster]
    if gold is not None:
        _mark_faults(result, clusters, gold_slices(document, gold), singletons)
    _set_heights(result)
    return result


def _sentence_a_line(document: Document) -> str:
    """The spaced-out words, with line breaks for the spaces between sentences."""
    ends = set(accumulate(map(len, document.sentences)))
    gaps = ("\n" if count in ends else " " for count in range(1, len(document.offsets or []) + 1))
    return "".join(word + gap for word, gap in zip(document.words, gaps))[:-1]


def _mark_faults(
    page: View, clusters: list[list[CharSpan]], gold: list[list[CharSpan]], singletons: bool
) -> None:
    aligned = align(clusters, gold)
    found = {mark.span: mark for mark in page.marks}
    for mark in page.marks:
        mark.fault = "spurious"
    for index, cluster in enumerate(gold):
        if len(cluster) == 1 and not singletons and cluster[0] not in found:
            continue
        entity = (
            page.entities[aligned[index]] if index in aligned else page.add_missed_entity(cluster)
        )
        for span in cluster:
            if span not in found:
                page.marks.append(Mark(span, entity, "missed"))
            elif found[span].entity is entity:
                found[span].fault = ""
            else:
                found[span].fault, found[span].belongs_to = "mislinked", entity
    page.faults = Counter(mark.fault for mark in page.marks)


def _set_heights(page: View) -> None:
    stack: list[Mark] = []
    for event, mark in page.pieces():
        if isinstance(mark, str):
            continue
        if event == "open":
            stack.append(mark)
        else:
            stack.pop()
            if stack:
                stack[-1].height = max(stack[-1].height, mark.height + 1)
