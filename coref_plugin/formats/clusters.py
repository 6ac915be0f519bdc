"""Joining groups of mentions that overlap: links into chains, and clusters that share a span."""

from collections.abc import Hashable, Iterable
from typing import TypeVar

from coref_plugin.document import Span

Member = TypeVar("Member", bound=Hashable)


def merged(groups: Iterable[Iterable[Member]]) -> list[list[Member]]:
    """Join groups that share a mention, transitively. Each mention is then listed once."""
    parents: dict[Member, Member] = {}

    def root(mention: Member) -> Member:
        while (parent := parents.setdefault(mention, mention)) != mention:
            parents[mention] = parents[parent]
            mention = parents[parent]
        return mention

    for group in groups:
        members = list(group)
        for member in members:
            parents[root(member)] = root(members[0])
    joined: dict[Member, list[Member]] = {}
    for mention in parents:
        joined.setdefault(root(mention), []).append(mention)
    return list(joined.values())


def repeats(clusters: list[list[Span]]) -> int:
    """How many mentions have the span of an earlier one."""
    return sum(map(len, clusters)) - len({span for cluster in clusters for span in cluster})
