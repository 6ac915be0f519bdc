"""Keeps "she" and "Mrs. Weston" from an entity that has been "he" and "Mr. Weston" for long.

An entity's vector is a mean, so over a novel one wrong link makes the next more likely.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence

import torch
from torch import Tensor

from coref_plugin.document import Span
from coref_plugin.text.english.person_names import Name, gender_of, parsed

_SIGNS_TO_SETTLE = 3
_BARRED = -50.0  # far beyond the linker's logits and `name_bonus`


class Genders:
    """Counts the signs of the entities in memory. Spans index the `words` beside them."""

    def __init__(self) -> None:
        self._genders: defaultdict[int, Counter[str]] = defaultdict(Counter)
        self._titles: defaultdict[int, Counter[Name]] = defaultdict(Counter)

    def bars(self, words: list[str], spans: Sequence[Span], entities: list[int]) -> Tensor:
        """(spans, entities), to add to the scores. Titled names can rule each other out too."""
        columns: defaultdict[str, list[int]] = defaultdict(list)
        titled: dict[int, Name] = {}
        for column, entity in enumerate(entities):
            for gender, count in self._genders.get(entity, Counter()).most_common(1):
                if 2 * count - self._genders[entity].total() >= _SIGNS_TO_SETTLE:
                    columns[gender].append(column)
            for name, count in self._titles.get(entity, Counter()).most_common(1):
                if count >= _SIGNS_TO_SETTLE:
                    titled[column] = name
        table = torch.zeros(len(spans), len(entities))
        for row, (first, last) in enumerate(spans):
            mention = words[first : last + 1]
            if own := gender_of(mention):
                barred = [c for gender, each in columns.items() if gender != own for c in each]
                if new := parsed(mention):
                    barred += [column for column, name in titled.items() if new.rules_out(name)]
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
