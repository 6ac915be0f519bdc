"""Constraints from who is speaking: each participant has one entity, and no two share one.

The linker has only a learnt feature for "the same speaker". In prediction, labels, "I" and "you"
are therefore put in their participant's entity, and the model links the other mentions around them.
Each member of a given cast is a participant too, for whom its aliases stand.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy
import torch
from torch import Tensor

from coref_plugin.document import Span
from coref_plugin.modules.cursor import Window
from coref_plugin.modules.names import Names
from coref_plugin.modules.participants import Reference, name_words, references
from coref_plugin.modules.passage import Passage
from coref_plugin.text.english.cast import Cast

_CERTAIN = 1000.0  # far beyond any logit of the linker
_REMEMBERED = 500  # participants; those who have been absent longest are forgotten
_ADDED_LOGIT = 1.0  # the mention score of what the detector had missed
_UNLIKELY_LOGIT = -5.0  # below it, "I" is a numeral or "mine" a pit


class Speakers:
    """The participants of one document, and the id of each one's entity."""

    def __init__(self, names: Names, cast: Cast) -> None:
        self._cast = cast
        self._members: dict[str, int] = {}  # those of the cast who have not spoken
        self._names = names
        self._entities: dict[str, int | None] = {}
        self._labelled: set[str] = set()
        self._parties: set[str] = set()  # no more than three: enough to tell a dialogue of two
        self._listener: int | None = None  # the "you" of a first speaker whom nobody has answered

    def meet(self, window: Window) -> Window:
        """Take note of the window's participants. It comes back with the cast's names for them."""
        window = self._renamed(window) if self._cast else window
        self._parties = set(sorted(self._parties.union(window.parties))[:3])
        labelled = [name for _, _, name in window.labels]
        present = [*(window.speakers or ()), *(window.addressees or ()), *labelled]
        for name in filter(None, dict.fromkeys([*window.parties, *present])):
            self._entities[name] = self._entities.pop(name, self._members.pop(name, None))
        self._labelled.update(labelled)
        for name in list(self._entities)[:-_REMEMBERED]:
            del self._entities[name]
            self._labelled.discard(name)
        return window

    def _renamed(self, window: Window) -> Window:
        def member(name: str) -> str:
            return self._cast.member(name.split()) or name

        return replace(
            window,
            speakers=window.speakers and list(map(member, window.speakers)),
            addressees=window.addressees and list(map(member, window.addressees)),
            labels=[(first, last, member(name)) for first, last, name in window.labels],
            parties=list(map(member, window.parties)),
        )

    def mentions(
        self, window: Window, spans: Tensor, scores: Tensor, kept: Tensor
    ) -> tuple[list[Span], Tensor]:
        """The `kept` spans with their scores, and what the detector missed of the participants.

        A label is a mention, and no other cuts into it. So is a word that stands for someone who
        has a label: the detector saw no chat or mail in training. So is an alias.
        """
        found = spans[kept].tolist()
        if not (self._labelled or self._cast):
            return found, scores[kept]
        chosen = {(a, b): score for (a, b), score in zip(found, scores[kept].tolist())}
        text = window.segment.words
        named = {
            w for a, b in chosen if self._cast.member(text[a : b + 1]) for w in range(a, b + 1)
        }
        missed = (span for span in self._cast.occurrences(text) if span[0] not in named)
        chosen |= dict.fromkeys(missed, _ADDED_LOGIT)
        likely = (spans[:, 0] == spans[:, 1]) & (scores > _UNLIKELY_LOGIT)
        words = spans[likely].tolist() if self._labelled else []
        covered = {word for first, last in chosen for word in range(first, last + 1)}
        for (word, _), each in zip(words, self._references(window, words)):
            if each.participant and not (each.is_name and word in covered):
                chosen[word, word] = max(chosen.get((word, word), 0.0), _ADDED_LOGIT)
        labels = {(a, b): max(chosen.get((a, b), 0.0), _ADDED_LOGIT) for a, b, _ in window.labels}
        inside = {word for first, last in labels for word in range(first, last + 1)}
        labels |= {(a, b): s for (a, b), s in chosen.items() if inside.isdisjoint(range(a, b + 1))}
        ordered = sorted(labels)
        return ordered, scores.new_tensor([labels[span] for span in ordered])

    def decide(
        self, passage: Passage, window: Window, spans: Sequence[Span], favour: numpy.ndarray
    ) -> tuple[Tensor, Tensor, Tensor]:
        """As `Passage.decide`, and which of the mentions the constraints have placed."""
        if not self.are_known():
            joins, scores = passage.decide(favour)
            return joins, scores, torch.zeros_like(joins, dtype=torch.bool)
        found = self._references(window, spans)
        ids = passage.ids.tolist()
        old = len(ids) - len(spans)
        slots, undecided = self._slots(found, ids[:old], labelled=bool(window.labels))
        if undecided:
            # The model may know who they are: "This is my sister." "I am Ana."
            joins, _ = passage.decide(favour + _constraints(found, slots, old))
            guesses = joins.tolist()
            for name, row in undecided.items():
                slot = guesses[row]
                earlier = [each for each, guess in zip(found[:row], guesses) if guess == slot]
                taken = slot in slots.values() or ids[slot] == self._listener
                taken |= any(each.participant or name in each.others for each in earlier)
                slots[name] = old + row if taken else slot
        joins, scores = passage.decide(favour + _constraints(found, slots, old))

        for name, slot in slots.items():
            if (entity := self._entity_of(name)) is not None:
                passage.ids[slot] = entity  # an evicted speaker comes back to the same cluster
            elif name in self._entities:
                self._entities[name] = ids[slot]
            elif self._cast.member([name]):
                self._members[name] = ids[slot]
        if len(self._parties) == 1 and not window.addressees:
            yous = [slot for each, slot in zip(found, joins.tolist()) if each.is_you]
            self._listener = ids[yous[-1]] if yous else self._listener
        placed = torch.tensor([bool(each.participant) for each in found], device=joins.device)
        return joins, scores, placed

    def _references(self, window: Window, spans: Sequence[Span]) -> list[Reference]:
        pair = self._parties if len(self._parties) == 2 else ()
        found, words = references(window, spans, self._entities, pair), window.segment.words
        members = (self._cast.member(words[first : last + 1]) for first, last in spans)
        return [Reference(name, is_name=True) if name else r for name, r in zip(members, found)]

    def are_known(self) -> bool:
        """Whether there is any participant, and so any constraint."""
        return bool(self._entities or self._cast)

    def holds(self, entity: int) -> bool:
        """Whether this is a participant's entity."""
        return entity in self._entities.values() or entity in self._members.values()

    def _entity_of(self, name: str) -> int | None:
        return self._entities.get(name, self._members.get(name))

    def _slots(
        self, found: list[Reference], in_memory: list[int], labelled: bool
    ) -> tuple[dict[str, int], dict[str, int]]:
        """Each participant's slot; and for those left to the model, their first mention's row."""
        slot_of = {entity: slot for slot, entity in enumerate(in_memory)}
        known = self._entities | self._members
        slots = {name: slot_of[own] for name, own in known.items() if own in slot_of}
        undecided: dict[str, int] = {}
        for row, each in enumerate(found):
            name = each.participant
            if not name or name in slots or name in undecided:
                continue
            slots_before = [slot_of.get(entity) for entity in self._met_before(name)]
            free = [
                slot for slot in slots_before if slot is not None and slot not in slots.values()
            ]
            is_new = self._entity_of(name) is None
            if is_new and free:
                slots[name] = free[0]
            elif is_new and (each.is_name or not (labelled or name in self._labelled)):
                undecided[name] = row
            else:
                slots[name] = len(in_memory) + row
        return slots, undecided

    def _met_before(self, name: str) -> list[int]:
        """Entities of earlier segments that may be this participant's, the likeliest first."""
        own = name_words(name)
        entities = [
            entity
            for other, entity in self._names.entities()
            if own and name_words(" ".join(other))[-len(own) :] == own
        ]
        if self._listener is not None and len(self._parties) == 2:
            entities.append(self._listener)
        return entities


def _constraints(found: list[Reference], slots: dict[str, int], old: int) -> numpy.ndarray:
    """(mentions, slots), to add to the scores. A row that is all negative starts an entity."""
    table = numpy.zeros((len(found), old + len(found)))
    for row, each in enumerate(found):
        if each.participant in slots:
            table[row] = -_CERTAIN
            table[row, slots[each.participant]] = _CERTAIN
        elif barred := list(slots) if each.participant else [n for n in each.others if n in slots]:
            table[row, [slots[name] for name in barred]] = -_CERTAIN
    for slot in slots.values():
        if slot >= old:
            table[slot - old] = -_CERTAIN
    return table
