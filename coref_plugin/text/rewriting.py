"""A text that is edited step by step, with a map back to the offsets of its source."""

from bisect import bisect_right
from collections.abc import Iterable
from typing import NamedTuple

from coref_plugin.document import CharSpan

BREAK = "\n\n"
"""What an edit puts where a sentence must end."""


class Edit(NamedTuple):
    """Put `text` in the place of a slice."""

    start: int
    end: int
    text: str = ""


class _Step(NamedTuple):
    """The edits of one step: where each begins and ends afterwards, and the slice it replaced."""

    starts: list[int]
    ends: list[int]
    replaced: list[CharSpan]

    def source_of(self, position: int) -> CharSpan:
        edit = bisect_right(self.starts, position) - 1
        if edit >= 0:
            if position < self.ends[edit]:
                return self.replaced[edit]
            position += self.replaced[edit][1] - self.ends[edit]
        return position, position + 1


class RewrittenText:
    def __init__(self, source: str) -> None:
        self.source = source
        self.text = source
        self._steps: list[_Step] = []

    def apply(self, edits: Iterable[Edit]) -> None:
        """Edits are slices of `text`, in any order. Where two overlap, the earlier one wins."""
        step, pieces = _Step([], [], []), []
        done = length = 0
        for start, end, replacement in sorted(edits):
            if start < done and end <= done:
                continue
            start = max(start, done)
            pieces += [self.text[done:start], replacement]
            step.starts.append(length + start - done)
            length = step.starts[-1] + len(replacement)
            step.ends.append(length)
            step.replaced.append((start, end))
            done = end
        if pieces:
            self.text = "".join(pieces) + self.text[done:]
            self._steps.append(step)

    def source_of(self, start: int, end: int) -> CharSpan:
        """The slice of the source that a slice of `text` came from. It must not be empty."""
        for step in reversed(self._steps):
            start, end = step.source_of(start)[0], step.source_of(end - 1)[1]
        return start, end
