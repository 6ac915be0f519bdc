"""The incremental algorithm over the mentions of one passage, without a loop over them.

A slot is a place for an entity. Those in memory have the first slots, and then each mention has
one for the entity that it may start. Given the slot that each mention joins, the state of every
entity at every step is known, and all pairs can be scored together.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy
import torch
from torch import Tensor

from coref_plugin.modules import string_match
from coref_plugin.modules.gates import Gate
from coref_plugin.modules.linker import Linker
from coref_plugin.modules.memory import Memory
from coref_plugin.modules.mentions import Entities, Mentions, Place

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
        self.ids = torch.cat([memory.ids, Place.columns(mentions.place).number])
        """The id of the entity in each slot."""
        old_or_blank = memory.entities + memory.entities.blank(1)
        # Sketches are wide, so they are copied only for the states that are asked for.
        self._old_sketches = old_or_blank.sketch
        self._old_or_blank = replace(old_or_blank, sketch=self._old_sketches[:, :0])
        self._sketches = string_match.sketch(mentions.keys)

    def scores(self, joins: Tensor) -> Tensor:
        """(mentions, slots): each mention against each entity as it stood just before it.

        `joins` is the slot of each mention. A slot that holds no entity yet scores -inf.
        """
        owners, live = self._candidates(joins)
        states = self._memory.entities + self._states(joins)
        pairs = live.nonzero()
        scores = self._score(states, pairs)
        table = scores.new_full((len(joins) * len(self.ids),), -torch.inf)
        cells = pairs[:, 0] * len(self.ids) + owners[pairs[:, 1]]
        return table.index_copy(0, cells, scores).view(len(joins), -1)

    def decide(self, favour: Tensor | float = 0.0) -> tuple[Tensor, Tensor]:
        """The slots that greedy left-to-right linking picks, and the scores behind them.

        Guess all choices, score as if they had been made, choose again, and repeat until nothing
        changes. A choice depends on earlier ones alone, so each round settles at least one
        more, and the result is exactly that of a loop. It takes a few rounds, and so
        a few waits for the device, however many mentions there are.

        `favour` is added to the (mentions, slots) scores.
        """
        old, count, device = self._old, len(self._mentions), self.ids.device
        guess = numpy.arange(old, old + count)
        joins = torch.from_numpy(guess).to(device)
        # By state, not by slot. A score stands for as long as the same mentions make its state.
        known = self._offsets.new_zeros(count, old + count)
        stale = numpy.ones((count, count), dtype=bool)
        if old:
            untouched = self._linker.all_pairs(self._mentions, self._memory.entities)
            known[:, :old] = untouched + self._offsets[:, None]
        while True:
            # The bookkeeping stays on the host, so that a round waits only for its choices.
            owners, live = self._candidates(torch.from_numpy(guess))
            wanted = live[:, old:].numpy() & stale
            if wanted.any():
                needed = numpy.flatnonzero(wanted.any(0))
                rows = torch.from_numpy(needed).to(device)
                pairs = torch.from_numpy(numpy.argwhere(wanted[:, needed])).to(device)
                fresh = self._score(self._states(joins, rows), pairs)
                known[pairs[:, 0], rows[pairs[:, 1]] + old] = fresh
                stale &= ~wanted
            current = known.where(live.to(device), -torch.inf)  # at most one state a slot
            scores = torch.full_like(known, -torch.inf)
            scores.scatter_reduce_(1, owners.to(device).expand_as(known), current, "amax")
            scores += favour
            best, choices = self._allowed(scores, guess).max(dim=1)
            revised = numpy.array(_follow(choices.where(best > 0, -1).tolist(), old))
            if (revised == guess).all():
                return joins, scores
            regrouped = numpy.tril((guess[:, None] == guess) != (revised[:, None] == revised))
            stale |= regrouped.any(1) | (revised != guess)
            guess, joins = revised, torch.from_numpy(revised).to(device)

    def memory_after(self, joins: Tensor) -> Memory:
        """Detached, so that no gradient flows from one passage into an earlier one."""
        with torch.no_grad():
            owners, live = _lifetimes(joins, self._old)
            rows = live[-1].nonzero().squeeze(1)
            old, new = rows[rows < self._old], rows[rows >= self._old] - self._old
            states = self._memory.entities[old] + self._states(joins, new)
            return Memory(states, self.ids[owners[rows]])

    def _allowed(self, scores: Tensor, joins: numpy.ndarray) -> Tensor:
        if not self.apart:
            return scores
        later, earlier = numpy.array(self.apart).T
        allowed = scores.clone()
        allowed[later, joins[earlier]] -= _APART
        return allowed

    def _candidates(self, joins: Tensor) -> tuple[Tensor, Tensor]:
        """The slot of each state, and (mentions, states): whether the mention may join it."""
        owners, live = _lifetimes(joins, self._old)
        if self._texts is None:
            return owners, live[:-1]
        texts = self._texts.to(joins.device)
        return owners, live[:-1] & (texts[:, None] == texts)

    def _states(self, joins: Tensor, rows: Tensor | slice = slice(None)) -> Entities:
        """The entity of each mention in `rows`, just after that mention has joined it."""
        mentions = self._mentions
        slots = joins.clamp(max=self._old)
        before = self._old_or_blank[slots]
        members = (joins[:, None] == joins).tril()  # (mentions, mentions)
        vector, weight = self._gate(mentions.vector, before, members)
        size = before.size + members.sum(1)
        sketch = self._old_sketches[slots[rows]] + members[rows].float() @ self._sketches
        last = mentions[rows]
        return Entities(
            vector[rows], weight[rows], size[rows], last.vector, last.place, last.keys, sketch
        )

    def _score(self, states: Entities, pairs: Tensor) -> Tensor:
        """(pairs,) for (pairs, 2) mentions and states."""
        return self._linker(self._mentions, states, pairs) + self._offsets[pairs[:, 0]]


def _lifetimes(joins: Tensor, old: int) -> tuple[Tensor, Tensor]:
    """The slot of each state (those in memory, then `_states`), and when it is the current one.

    The second is (mentions + 1, states): just before each mention, and after the last.
    """
    made = torch.arange(-old, len(joins), device=joins.device)  # by which mention
    owners = torch.cat([made[:old] + old, joins])
    steps = torch.arange(len(joins) + 1, device=joins.device)[:, None]
    replaces = (joins[:, None] == owners) & (steps[:-1] > made)
    replaced = steps[:-1].where(replaces, len(joins)).amin(0)
    return owners, (made < steps) & (steps <= replaced)


def _follow(choices: list[int], old: int) -> list[int]:
    """Slots from choices, where -1 is the dummy. The chosen slot's founder may have moved on."""
    joins: list[int] = []
    for step, choice in enumerate(choices):
        joins.append(old + step if choice < 0 else choice if choice < old else joins[choice - old])
    return joins
