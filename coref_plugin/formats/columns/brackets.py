"""Mentions as brackets around words, in the way that CoNLL and CoNLL-U share."""

from collections import defaultdict
from collections.abc import Callable, Iterator

from coref_plugin import limits
from coref_plugin._util.change_counts import Changes
from coref_plugin.document import Span
from coref_plugin.formats.source import Source


class Brackets:
    """Pairs brackets with one stack for each label, as mentions of two entities may cross."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._stacks: dict[str, list[tuple[int, int]]] = defaultdict(list)
        self._depth = 0

    def open(self, label: str, first: int, line: int) -> None:
        self._stacks[label].append((line, first))
        self._depth += 1
        if self._depth > limits.NESTING:
            cause = f"over the limit of {limits.NESTING:,} mentions open at once"
            raise self._source.error(line, cause)

    def is_open(self, label: str) -> bool:
        return bool(self._stacks.get(label))

    def close(self, label: str, last: int, line: int) -> Span:
        if not self._stacks[label]:
            cause = f"unbalanced bracket: {label[:40]}) closes a mention that was never opened"
            raise self._source.error(line, cause)
        self._depth -= 1
        return self._stacks[label].pop()[1], last

    def finish(self) -> None:
        if self._depth:
            line, label = min((stack[0][0], key) for key, stack in self._stacks.items() if stack)
            raise self._source.error(line, f"unbalanced bracket: ({label[:40]} is never closed")


def bracket_items(
    clusters: list[list[Span]],
    changes: Changes,
    opening: Callable[[int, Span], str],
    closing: Callable[[int], str],
) -> dict[int, list[str]]:
    """Each word's brackets in an order that reads back. The two functions label a mention."""
    mentions = sorted(
        (first, -last, number)
        for number, cluster in enumerate(clusters)
        for first, last in _nested(cluster, changes)
    )
    opens, closes, singles = defaultdict(list), defaultdict(list), defaultdict(list)
    for first, negated, number in mentions:
        if first == -negated:
            singles[first].append(f"({opening(number, (first, first))})")
        else:
            opens[first].append(f"({opening(number, (first, -negated))}")
            closes[-negated].append(f"{closing(number)})")
    # Without a separator, an opening bracket must never stand before a closing one.
    return {
        word: closes[word][::-1] + opens[word] + singles[word]
        if opens[word]
        else singles[word] + closes[word][::-1]
        for word in {*opens, *closes, *singles}
    }


def _nested(cluster: list[Span], changes: Changes) -> Iterator[Span]:
    """Leave out a mention that crosses another of its entity: its brackets would pair wrongly."""
    ends: list[int] = []
    for first, last in sorted(cluster, key=lambda span: (span[0], -span[1])):
        while ends and ends[-1] < first:
            ends.pop()
        if ends and ends[-1] < last:
            changes["mentions dropped that cross another of their entity (jsonl keeps them)"] += 1
        else:
            ends.append(last)
            yield first, last
