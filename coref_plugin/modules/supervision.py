"""Gold clusters, as the loss and gold history need them."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import torch
from torch import Tensor

from coref_plugin.document import Document, Span


@dataclass(frozen=True)
class Annotation:
    """A text's gold clusters under one set of guidelines, and what their silence means."""

    clusters: list[list[Span]]
    conventions: str | None = None
    singletons: bool = True
    """False if an unmarked span may be a mention all the same, though of nothing else."""
    partial: bool = False
    """True if nothing is known of an unmarked span."""
    unmarked: frozenset[str] = frozenset()
    """Words, in lower case, of which nothing is known when they stand alone and unmarked."""
    loss_weight: float = 1.0
    types: Mapping[Span, str] = field(default_factory=dict)
    """Of each mention's entity, where the corpus has them."""
    taught: bool = False
    """True if a teacher's choices take the place of `clusters`."""


def end_to_end(annotations: Sequence[Annotation], starts: Iterable[int]) -> Annotation:
    """One annotation of several texts that share no entity, with the settings of the first."""
    clusters: list[list[Span]] = []
    types: dict[Span, str] = {}
    for own, start in zip(annotations, starts):
        clusters += [[(first + start, last + start) for first, last in c] for c in own.clusters]
        types |= {(first + start, last + start): name for (first, last), name in own.types.items()}
    return replace(annotations[0], clusters=clusters, types=types)


def mention_types(document: Document) -> dict[Span, str]:
    typed = zip(document.clusters, document.cluster_types, strict=True)
    return {span: name for cluster, name in typed if name for span in cluster}


class Supervision:
    """Follows which of the model's entities each gold cluster's mentions have gone into."""

    def __init__(self, clusters: Sequence[Sequence[Span]]) -> None:
        self._cluster_of = {span: n for n, cluster in enumerate(clusters) for span in cluster}
        self._mentions = sorted(self._cluster_of)
        self._entities_of: defaultdict[int, Counter[int]] = defaultdict(Counter)

    def is_gold(self, span: Span) -> bool:
        return span in self._cluster_of

    def cluster_of(self, span: Span) -> int:
        return self._cluster_of[span]

    def starting_in(self, start: int, end: int) -> list[Span]:
        """The mentions that start in this slice of the words."""
        mentions = self._mentions
        return mentions[bisect_left(mentions, (start, 0)) : bisect_left(mentions, (end, 0))]

    def widen(self, span: Span, found: Sequence[Span]) -> Span:
        """Let the narrowest of `found` that holds the gold `span` stand for it, and give that.

        A partial corpus has no rule for boundaries: it marks "Okafor" in "Judge Okafor".
        """
        around = [other for other in found if other[0] <= span[0] and span[1] <= other[1]]
        narrowest = min(around, key=lambda other: other[1] - other[0], default=span)
        if self.is_gold(narrowest):
            return span
        self._cluster_of[narrowest] = self._cluster_of.pop(span)
        return narrowest

    def gold_joins(self, spans: Sequence[Span], slot_ids: list[int]) -> list[int]:
        """The slot that each mention joins when every choice is right."""
        old = len(slot_ids) - len(spans)
        slot_of = {entity: slot for slot, entity in enumerate(slot_ids)}
        homes: dict[int, int] = {}
        joins = []
        for own, span in enumerate(spans, old):
            cluster = self._cluster_of.get(span)
            if cluster is not None and cluster not in homes:
                remembered = (slot_of[e] for e in self._entities_of[cluster] if e in slot_of)
                homes[cluster] = next(remembered, own)
            joins.append(own if cluster is None else homes[cluster])
        return joins

    def antecedents(
        self, spans: Sequence[Span], slot_ids: list[int], joins: list[int]
    ) -> tuple[Tensor, Tensor]:
        """Two (mentions, slots) tables: how many gold antecedents of each mention a slot holds by
        then, and whether it holds no gold mention at all.

        The mentions are then on record, so call this once a passage.
        """
        slot_of = {entity: slot for slot, entity in enumerate(slot_ids)}
        table = torch.zeros(len(spans), len(slot_ids))
        unlabelled = torch.ones_like(table, dtype=torch.bool)
        cells, free = table.numpy(), unlabelled.numpy()
        for entities in self._entities_of.values():
            free[:, [slot_of[entity] for entity in entities if entity in slot_of]] = False
        for row, (span, join) in enumerate(zip(spans, joins, strict=True)):
            if span in self._cluster_of:
                entities = self._entities_of[self._cluster_of[span]]
                for entity in entities.keys() & slot_of.keys():
                    cells[row, slot_of[entity]] = entities[entity]
                entities[slot_ids[join]] += 1
                free[row + 1 :, join] = False
        return table, unlabelled
