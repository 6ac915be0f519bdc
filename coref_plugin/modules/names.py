"""Which entity a name belongs to, once a long text has used it a few times.

The linker learns from short documents, where an entity that has had a name once is a good bet to
have it again. In a novel one wrong link then draws more, until two entities share the name.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import numpy

from coref_plugin.document import Span
from coref_plugin.modules.string_match import is_name

Name = tuple[str, ...]
_USES_TO_SETTLE = 3


class Names:
    """Counts the exact names of the entities in memory. Spans index the `words` beside them."""

    def __init__(self) -> None:
        self._uses: defaultdict[Name, Counter[int]] = defaultdict(Counter)
        self._common: set[str] = set()  # one-word mentions in lower case, so that "He" is no name

    def votes(self, words: list[str], spans: Sequence[Span], entities: list[int]) -> numpy.ndarray:
        """(spans, entities): 1 for the owner of a settled name.

        Any other name gives -1 to each owner whose settled names have nothing to do with it:
        "Mr. Elton" and "Elton" are not Mr. Weston, though "Captain Weston" may be.
        """
        owners = self._owners()
        column_of = {entity: column for column, entity in enumerate(entities)}
        votes = numpy.zeros((len(spans), len(entities)))
        for row, (first, last) in enumerate(spans):
            name = tuple(words[first : last + 1])
            if name in owners:
                votes[row, column_of[owners[name]]] = 1
            elif is_name(words, first, last) and not self._is_common(name):
                kin = {owners[other] for other in owners if other[-1] in name or name[-1] in other}
                votes[row, [column_of[owner] for owner in set(owners.values()) - kin]] = -1
        return votes

    def record(self, words: list[str], spans: Sequence[Span], entities: Sequence[int]) -> None:
        for (first, last), entity in zip(spans, entities, strict=True):
            if is_name(words, first, last):
                self._uses[tuple(words[first : last + 1])][entity] += 1
            elif first == last and words[first].islower():
                self._common.add(words[first])

    def keep(self, entities: set[int]) -> None:
        """Forget all other entities."""
        for name, uses in list(self._uses.items()):
            for entity in uses.keys() - entities:
                del uses[entity]
            if not uses:
                del self._uses[name]

    def entities(self) -> Iterator[tuple[Name, int]]:
        """Each name so far, and the entity that has had it most often."""
        return ((name, max(uses, key=uses.__getitem__)) for name, uses in self._uses.items())

    def _owners(self) -> dict[Name, int]:
        return {
            name: max(uses, key=uses.__getitem__)
            for name, uses in self._uses.items()
            if max(uses.values()) >= _USES_TO_SETTLE and not self._is_common(name)
        }

    def _is_common(self, name: Name) -> bool:
        return " ".join(name).lower() in self._common
