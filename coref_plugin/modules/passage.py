"""The incremental algorithm over the mentions of one passage, without a loop over them.

A slot is a place for an entity. Those in memory have the first slots, and then each mention has
one for the entity that it may start. Given the slot that each mention joins, the state of every
entity at every step is known, and all pairs can be scored together. States are numbered as slots
are: those in memory, and then the one that each mention leaves its entity in.
"""

from collections.abc import Sequence

import numpy
import torch
from numpy.typing import ArrayLike
from torch import Tensor

from coref_plugin.modules import string_match
from coref_plugin.modules.gates import Gate
from coref_plugin.modules.linker import Linker, Side
from coref_plugin.modules.memory import Memory
from coref_plugin.modules.mentions import Entities, Mentions, Place

_EMPTY = -1  # the state of a slot that holds no entity
_APART = 50.0  # far beyond the linker's logits, and below what a speaker or a cast settles


class Passage:
    """`offsets` are added to each mention's link scores; the dummy always scores 0.

    With an empty memory, `texts` may number the text of each mention: no link joins two texts.
    """

    def __init__(
        self,
        mentions: Mentions,
        memory: Memory,
        linker: Linker,
        gate: Gate,
        offsets: Tensor,
        texts: Tensor | None = None,
    ) -> None:
        self._texts = texts
        self._mentions = mentions
        self._memory = memory
        self._linker = linker
        self._gate = gate
        self._offsets = offsets
        self._old = len(memory.entities)
        self.apart: Sequence[tuple[int, int]] = ()
        """Rows of a mention and of an earlier one, whose entity `decide` does not let it join."""
        self.shortlist: int | None = None
        """How many entities in memory `decide` scores for a mention, and how many earlier mentions
        that stand alone. They are those with the best estimates. None scores all."""
        self.ids = torch.cat([memory.ids, Place.columns(mentions.place).number])
        """The id of the entity in each slot."""
        self._old_or_blank = memory.entities + memory.entities.blank(1)
        sketches = string_match.sketch(mentions.keys)
        self._buckets = sketches.sum(0).nonzero().squeeze(1)  # the few that these mentions fill
        self._sketches = sketches.index_select(1, self._buckets)

    def scores(self, joins: Tensor) -> Tensor:
        """(mentions, slots): each mention against each entity as it stood just before it.

        `joins` is the slot of each mention. A slot that holds no entity yet scores -inf.
        """
        current = self._current(joins.cpu().numpy())[:-1]
        cells = numpy.flatnonzero(current != _EMPTY)
        pairs = self._sent(numpy.stack([cells // len(self.ids), current.take(cells)], axis=1))
        scores = self._linker(self._mentions, self._all_states(joins), pairs)
        table = scores.new_full((current.size,), -torch.inf).index_copy(
            0, self._sent(cells), scores
        )
        return table.view(current.shape) + self._offsets[:, None]

    @torch.no_grad()
    def decide(self, favour: ArrayLike = 0.0) -> tuple[Tensor, Tensor]:
        """The slots that greedy left-to-right linking picks, and the `scores` behind them.

        Guess all choices, score as if they had been made, choose again, and repeat until nothing
        changes. A choice depends on earlier ones alone, so each round settles at least one
        more, and the result is exactly that of a loop. It takes a few rounds, and so
        a few waits for the device, however many mentions there are.

        `favour` is on the host, and is added to the (mentions, slots) scores only to choose.
        """
        old, count = self._old, len(self._mentions)
        own = self._linker.of_mentions(self._mentions)
        offsets, rows = self._offsets.cpu().numpy()[:, None], numpy.arange(count)
        favour = numpy.asarray(favour, numpy.float32)
        guess = old + rows
        # By state, not by slot. A score stands for as long as the same mentions make its state.
        known = self._unlinked_scores(own, favour)
        stale = numpy.zeros(known.shape, bool)
        favour = favour + offsets
        while True:
            # Flat places in `known`, where an empty slot falls in the spare last column.
            cells = self._current(guess)[:-1] + rows[:, None] * known.shape[1]
            if len(wanted := cells[stale.take(cells)]):
                # `maker` is the mention that made the state.
                mention, maker = numpy.divmod(wanted - old, known.shape[1])
                needed = numpy.bincount(guess[maker], minlength=old + count)[guess] > 0
                states = self._states(self._sent(guess), self._sent(rows[needed]))
                pairs = self._sent(mention), self._sent(needed.cumsum()[maker] - 1)
                fresh = self._linker.scores(own, self._linker.of_entities(states), *pairs)
                known.put(wanted, fresh.cpu().numpy())
                stale.put(wanted, False)
            scores = known.take(cells)
            revised = self._choose(scores + favour, guess)
            if (revised == guess).all():
                return self._sent(guess), self._sent(scores + offsets)
            regrouped = numpy.tril((guess[:, None] == guess) != (revised[:, None] == revised))
            stale[:, old:_EMPTY] |= regrouped.any(1) | (revised != guess)
            guess = revised

    @torch.no_grad()
    def memory_after(self, joins: Tensor) -> Memory:
        """Detached, so that no gradient flows from one passage into an earlier one."""
        last = self._current(joins.cpu().numpy())[-1]
        slots = last.argsort()[(last == _EMPTY).sum() :]  # those in use, in the order of states
        return Memory(self._all_states(joins)[self._sent(last[slots])], self.ids[self._sent(slots)])

    def _unlinked_scores(self, own: Side[Mentions], favour: numpy.ndarray) -> numpy.ndarray:
        """(mentions, slots + 1), if each mention were to start an entity. The rest is -inf."""
        alone = self._old + numpy.arange(len(self._mentions))
        states = self._linker.of_entities(self._all_states(self._sent(alone)))
        wanted = self._current(alone)[:-1] != _EMPTY
        if self.shortlist:
            estimates = self._linker.estimates(own, states).float().cpu().numpy()
            estimates = numpy.where(wanted, estimates + favour.clip(min=0), -numpy.inf)
            parts = numpy.hsplit(estimates, [self._old])
            wanted &= numpy.hstack([_are_best(part, self.shortlist) for part in parts])
        pairs = wanted.nonzero()
        table = numpy.full((len(alone), len(self.ids) + 1), -numpy.inf, numpy.float32)
        table[pairs] = self._linker.scores(own, states, *map(self._sent, pairs)).cpu().numpy()
        return table

    def _choose(self, scores: numpy.ndarray, guess: numpy.ndarray) -> numpy.ndarray:
        if self.apart:
            later, earlier = zip(*self.apart)
            scores[later, guess.take(earlier)] -= _APART
        choices = numpy.where(scores.max(1) > 0, scores.argmax(1), -1)
        return numpy.array(_follow(choices.tolist(), self._old))

    def _current(self, joins: numpy.ndarray) -> numpy.ndarray:
        """(mentions + 1, slots): each slot's state just before each mention, and after the last."""
        current = numpy.full((len(joins) + 1, len(self.ids)), _EMPTY)
        current[:, : self._old] = numpy.arange(self._old)
        for row, slot in enumerate(joins.tolist()):
            current[row + 1 :, slot] = self._old + row
        if self._texts is not None:
            texts = self._texts.cpu().numpy()
            current[:-1][texts[:, None] != texts] = _EMPTY
        return current

    def _all_states(self, joins: Tensor) -> Entities:
        rows = torch.arange(len(joins), device=joins.device)
        return self._memory.entities + self._states(joins, rows)

    def _states(self, joins: Tensor, rows: Tensor) -> Entities:
        """The entity of each mention in `rows`, just after that mention has joined it.

        Of the mentions that join one slot, `rows` has all or none.
        """
        mentions, joins = self._mentions[rows], joins[rows]
        before = self._old_or_blank[joins.clamp(max=self._old)]
        members = (joins[:, None] == joins).tril()  # (rows, rows)
        vector, weight = self._gate(mentions.vector, before, members)
        size = before.size + members.sum(1)
        counts = (members.float() @ self._sketches.index_select(0, rows)).float()
        sketch = before.sketch.scatter_add_(1, self._buckets.expand_as(counts), counts)
        return Entities(
            vector, weight, size, mentions.vector, mentions.place, mentions.keys, sketch
        )

    def _sent(self, array: numpy.ndarray) -> Tensor:
        """To the device. The bookkeeping stays on the host, where a small step costs least."""
        return torch.from_numpy(array).to(self.ids.device)


def _are_best(table: numpy.ndarray, count: int) -> numpy.ndarray:
    """Whether each is among the `count` highest of its row."""
    if table.shape[1] <= count:
        return numpy.ones(table.shape, bool)
    return table >= numpy.partition(table, -count)[:, [-count]]


def _follow(choices: list[int], old: int) -> list[int]:
    """Slots from choices, where -1 is the dummy. The chosen slot's founder may have moved on."""
    joins: list[int] = []
    for step, choice in enumerate(choices):
        joins.append(old + step if choice < 0 else choice if choice < old else joins[choice - old])
    return joins
