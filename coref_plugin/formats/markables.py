"""ARRAU's markables as mentions, by the rule in appendix B of Xia and Van Durme (2021)."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import pairwise

from coref_plugin._util.change_counts import Changes
from coref_plugin.document import Span


@dataclass
class Markable:
    entity: str
    """Empty if it is in no cluster."""
    referring: bool
    parts: list[Span] = field(default_factory=list)
    minimum: Span | None = None

    @property
    def extent(self) -> Span:
        return min(first for first, _ in self.parts), max(last for _, last in self.parts)

    @property
    def is_split(self) -> bool:
        return any(one[1] + 1 < other[0] for one, other in pairwise(sorted(self.parts)))


def clusters_of(markables: Iterable[Markable], changes: Changes) -> list[list[Span]]:
    """A split markable falls back to its minimum span."""
    clusters: dict[str, list[Span]] = {}
    taken: set[Span] = set()
    # Whole markables go first: a minimum span must not displace one, nor merge two entities.
    for markable in sorted(markables, key=lambda markable: markable.is_split):
        span = markable.minimum if markable.is_split else markable.extent
        if not markable.referring:
            changes["non-referring markables dropped"] += 1
        elif not markable.entity:
            changes["markables with no cluster dropped"] += 1
        elif span is None:
            changes["split markables with no minimum span dropped"] += 1
        elif markable.is_split and span in taken:
            changes["split markables dropped whose minimum span is another mention"] += 1
        else:
            changes["split markables reduced to their minimum span"] += markable.is_split
            clusters.setdefault(markable.entity, []).append(span)
            taken.add(span)
    return sorted(map(sorted, clusters.values()))
