"""When two entities are one: they go by the same name, or by two forms of one person's name."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from coref_plugin.document import Span
from coref_plugin.modules.narrative.person_names import Name, gender_of, parsed

_OWN_NAME = 0.1  # the share of an entity's names from which one is its own, and no wrong link


@dataclass
class _Record:
    names: Counter[Name] = field(default_factory=Counter)
    genders: Counter[str] = field(default_factory=Counter)

    @property
    def name(self) -> Name:
        return self.names.most_common(1)[0][0]

    @property
    def gender(self) -> str:
        return max(self.genders, key=self.genders.__getitem__, default="")

    def own_names(self) -> list[Name]:
        """Those that it often has, and its usual one with a surname added."""
        least, usual = _OWN_NAME * self.names.total(), self.name.words
        return [name for name, n in self.names.items() if n >= least or usual == name.words[:-1]]

    def has_given_name(self, name: Name) -> bool:
        """Miss Smith has Harriet's, if she has been "Harriet Smith" more than once."""
        return not name.title and self.names[Name("", name.words + self.name.words[-1:])] > 1


class Identities:
    """The names of all entities so far. Like the output, it grows with the number of entities."""

    def __init__(self) -> None:
        self._records: defaultdict[int, _Record] = defaultdict(_Record)
        self._by_word: defaultdict[str, set[int]] = defaultdict(set)

    def record(self, words: Sequence[str], entity_of: Mapping[Span, int]) -> None:
        named: set[int] = set()  # the "Rey" within "Doctor Rey" is no second use of the name
        for (first, last), entity in sorted(entity_of.items()):
            mention = words[first : last + 1]
            if gender := gender_of(mention):
                self._records[entity].genders[gender] += 1
            if last not in named and (name := parsed(mention)):
                named.add(last)
                self._records[entity].names[name] += 1
                for word in name.words:
                    self._by_word[word].add(entity)

    def gender(self, entity: int) -> str:
        return self._records[entity].gender if entity in self._records else ""

    def has_name(self, entity: int) -> bool:
        return entity in self._records and bool(self._records[entity].names)

    def duplicates(
        self, entities: Iterable[int], is_person: Callable[[int], bool]
    ) -> Iterator[tuple[int, int]]:
        """Each of these people who is another, with that other. The caller then joins the two."""
        named = filter(is_person, filter(self.has_name, entities))
        for entity in sorted(named, key=lambda each: self._records[each].names.total()):
            if not self.has_name(entity):
                continue
            own = self._records[entity]
            others = {
                other: record
                for other in sorted(self._by_word[own.name.words[-1]] - {entity})
                if (record := self._records[other]).names.total() >= own.names.total()
                and len({own.gender, record.gender} - {""}) < 2
                and is_person(other)
            }
            same = [n for n, record in others.items() if own.name in record.own_names()]
            if same:
                yield entity, max(same, key=lambda n: others[n].names[own.name])
                continue
            alike = [
                n
                for n, record in others.items()
                if _is_short(own.name, record) or own.has_given_name(record.name)
            ]
            if len(alike) == 1:
                yield entity, alike[0]

    def join(self, entity: int, other: int) -> None:
        if (record := self._records.pop(entity, None)) is None:
            return
        self._records[other].names += record.names
        self._records[other].genders += record.genders
        for word in {word for name in record.names for word in name.words}:
            self._by_word[word] = self._by_word[word] - {entity} | {other}


def _is_short(name: Name, record: _Record) -> bool:
    """Jones is Mr. Jones, and Miss Smith is Harriet Smith. Mrs. Smith may be her mother."""
    names = record.own_names()
    if any(map(name.rules_out, names)):
        return False
    if not name.title and len(name.words) == 1:
        return any(name.words[0] in (other.words[0], other.words[-1]) for other in names)
    return name.title != "mrs" and any(
        other.words == name.words or (len(name.words) == 1 and other.words[1:][-1:] == name.words)
        for other in names
    )
