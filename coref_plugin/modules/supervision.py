"""Gold clusters, as the loss and gold history need them."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import torch
from torch import Tensor

from coref_plugin.document import Span


class Supervision:
    """Follows which of the model's entities each gold cluster's mentions have gone into."""

    def __init__(self, clusters: Sequence[Sequence[Span]]) -> None:
        self._cluster_of = {span: n for n, cluster in enumerate(clusters) for span in cluster}
        self._entities_of: defaultdict[int, Counter[int]] = defaultdict(Counter)

    def is_gold(self, span: Span) -> bool:
        return span in self._cluster_of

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

    def antecedents(self, spans: Sequence[Span], slot_ids: list[int], joins: list[int]) -> Tensor:
        """(mentions, slots): how many gold antecedents of each mention a slot holds by then.

        The mentions are then on record, so call this once a passage.
        """
        slot_of = {entity: slot for slot, entity in enumerate(slot_ids)}
        table = torch.zeros(len(spans), len(slot_ids))
        cells = table.numpy()
        for row, (span, join) in enumerate(zip(spans, joins, strict=True)):
            if span in self._cluster_of:
                entities = self._entities_of[self._cluster_of[span]]
                for entity in entities.keys() & slot_of.keys():
                    cells[row, slot_of[entity]] = entities[entity]
                entities[slot_ids[join]] += 1
        return table
