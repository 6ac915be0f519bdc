"""Keeps "she" and "Mrs. Weston" from an entity that has been "he" and "Mr. Weston" for long.

An entity's vector is a mean, so over a novel one wrong link makes the next more likely.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy

from coref_plugin.document import Span
from coref_plugin.text.english.person_names import Name, gender_of, parsed

_SIGNS_TO_SETTLE = 3
_BARRED = -50.0  # far beyond the linker's logits and `name_bonus`
_UNUSUAL = -5.0  # for "he" to be Anna when Tom is there too; the linker may still outweigh it


class Genders:
    """Counts the signs of the entities in memory. Spans index the `words` beside them."""

    def __init__(self) -> None:
        self._genders: defaultdict[int, Counter[str]] = defaultdict(Counter)
        self._titles: defaultdict[int, Counter[Name]] = defaultdict(Counter)

    def bars(self, words: list[str], spans: Sequence[Span], entities: list[int]) -> numpy.ndarray:
        """(spans, entities), to add to the scores. Titled names can rule each other out too.

        `entities` ends with the one that each span may start.
        """
        columns: defaultdict[str, list[int]] = defaultdict(list)
        titled: dict[int, Name] = {}
        for column, entity in enumerate(entities):
            if genders := self._genders.get(entity):
                gender = max(genders, key=genders.__getitem__)
                if 2 * genders[gender] - genders.total() >= _SIGNS_TO_SETTLE:
                    columns[gender].append(column)
            if (titles := self._titles.get(entity)) and max(titles.values()) >= _SIGNS_TO_SETTLE:
                titled[column] = max(titles, key=titles.__getitem__)
        table = numpy.zeros((len(spans), len(entities)))
        started: defaultdict[str, list[int]] = defaultdict(list)
        for row, (first, last) in enumerate(spans):
            mention = words[first : last + 1]
            if (name := parsed(mention)) and (usual := name.usual_gender):
                started[usual].append(len(entities) - len(spans) + row)
            if own := gender_of(mention):
                if first == last and started[own]:
                    table[row, started["female" if own == "male" else "male"]] = _UNUSUAL
                barred = [c for gender, each in columns.items() if gender != own for c in each]
                if name:
                    barred += [column for column, old in titled.items() if name.rules_out(old)]
                table[row, barred] = _BARRED
        return table

    def record(self, words: list[str], spans: Sequence[Span], entities: Sequence[int]) -> None:
        for (first, last), entity in zip(spans, entities, strict=True):
            if gender := gender_of(mention := words[first : last + 1]):
                self._genders[entity][gender] += 1
                if (name := parsed(mention)) and name.title:
                    self._titles[entity][name] += 1

    def keep(self, entities: set[int]) -> None:
        """Forget all other entities."""
        for table in self._genders, self._titles:
            for entity in table.keys() - entities:
                del table[entity]
