"""When two entities are one: they go by the same words, or by two forms of one person's name."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from coref_plugin.document import Span
from coref_plugin.modules.narrative.phrases import Phrase, phrase_of
from coref_plugin.text.english.person_names import Name, gender_of, parsed, without_clause
from coref_plugin.text.english.words import looks_plural

_OWN_NAME = 0.1  # the share of an entity's names from which one is its own, and no wrong link
_RECURRING = 3  # uses of a name, or entities with one description
_APART = ({"person", "place"}, {"person", "organization"})  # as Jordan may be from Jordan


@dataclass
class _Record:
    names: Counter[Name] = field(default_factory=Counter)
    genders: Counter[str] = field(default_factory=Counter)
    phrases: Counter[Phrase] = field(default_factory=Counter)

    @property
    def name(self) -> Name:
        return max(self.names, key=self.names.__getitem__)

    @property
    def phrase(self) -> Phrase:
        return max(self.phrases, key=self.phrases.__getitem__)

    @property
    def gender(self) -> str:
        return max(self.genders, key=self.genders.__getitem__, default="")

    def agrees(self, other: "_Record") -> bool:
        return len({self.gender, other.gender} - {""}) < 2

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
        self._by_phrase: defaultdict[Phrase, Counter[int]] = defaultdict(Counter)
        self._standing: dict[Phrase, Phrase] = {}  # descriptions, and the one that each stands for

    def record(self, words: Sequence[str], entity_of: Mapping[Span, int]) -> None:
        named: set[int] = set()  # the "Rey" within "Doctor Rey" is no second use of the name
        lower_case = set(filter(str.islower, words))
        for span, entity in sorted(entity_of.items()):
            first, last = without_clause(words, span)
            mention = words[first : last + 1]
            if gender := gender_of(mention):
                self._records[entity].genders[gender] += 1
            if phrase := phrase_of(words, (first, last), lower_case):
                self._records[entity].phrases[phrase] += 1
                self._by_phrase[phrase][entity] += 1
            if last not in named and (name := parsed(mention)):
                named.add(last)
                self._records[entity].names[name] += 1
                for word in name.words:
                    self._by_word[word].add(entity)

    def gender(self, entity: int) -> str:
        return self._records[entity].gender if entity in self._records else ""

    def likely_gender(self, entity: int) -> str:
        """Where no pronoun or title shows it, that of its given name."""
        by_name = self._records[entity].name.usual_gender if self.has_name(entity) else ""
        return self.gender(entity) or by_name

    def has_name(self, entity: int) -> bool:
        return entity in self._records and bool(self._records[entity].names)

    def goes_by(self, entity: int, phrase: Phrase) -> bool:
        return self._usual_phrases([entity]).get(entity) == phrase

    def duplicates(
        self, entities: Iterable[int], is_person: Callable[[int], bool]
    ) -> Iterator[tuple[int, int]]:
        """Each of these people who is another, with that other. The caller then joins the two."""
        named = filter(is_person, filter(self.has_name, entities))
        for entity in sorted(named, key=lambda each: self._records[each].names.total()):
            if not self.has_name(entity):
                continue
            own = self._records[entity]
            uses = own.names.total()
            others = self._sharing_a_word(entity, uses, is_person)
            same = [n for n, record in others.items() if own.name in record.own_names()]
            if same:
                yield entity, max(same, key=lambda n: others[n].names[own.name])
                continue
            alike = [
                n
                for n, record in others.items()
                if _is_short(own.name, record) or own.has_given_name(record.name)
            ]
            if not alike and not own.name.title and len(own.name.words) == 1:
                # "Holmes" may be far commoner than "Sherlock Holmes".
                rarer = self._sharing_a_word(entity, _OWN_NAME * uses, is_person)
                alike = [n for n, record in rarer.items() if _is_short(own.name, record)]
            if len(alike) == 1:
                yield entity, alike[0]

    def _sharing_a_word(
        self, entity: int, least: float, is_person: Callable[[int], bool]
    ) -> dict[int, _Record]:
        """The people with the last word of its name who are named at least so many times."""
        own = self._records[entity]
        return {
            other: record
            for other in sorted(self._by_word[own.name.words[-1]] - {entity})
            if (record := self._records[other]).names.total() >= least
            and own.agrees(record)
            and is_person(other)
        }

    def namesakes(
        self, entities: Iterable[int], type_of: Callable[[int], str | None]
    ) -> Iterator[tuple[int, int]]:
        """As `duplicates`, for entities of any type that have the same usual phrase."""
        usual = self._usual_phrases(entities)
        for each in set(usual.values()) - self._standing.keys():
            for form in self._standing_forms(each, type_of):
                self._standing[form] = each
                usual |= self._usual_phrases(self._by_phrase[form])  # of earlier parts too
        for entity, own in sorted(usual.items()):
            phrase = own if own.kind == "proper" else self._standing.get(own)
            if phrase is None or entity not in self._records or type_of(entity) == "time":
                continue  # each "Saturday" may be another
            others = (
                other
                for other, uses in self._by_phrase[phrase].most_common()
                if self._records[other].phrase == phrase
                and self._records[other].agrees(self._records[entity])
                and _may_be_one({type_of(entity), type_of(other)}, uses)
            )
            if (other := next(others, entity)) != entity:
                yield entity, other

    def _usual_phrases(self, entities: Iterable[int]) -> dict[int, Phrase]:
        return {
            entity: record.phrase
            for entity in entities
            if (record := self._records.get(entity)) and record.phrases
        }

    def _standing_forms(self, phrase: Phrase, type_of: Callable[[int], str | None]) -> list[Phrase]:
        """A description that recurs for an animal or a group is as good as a name.

        "The door" and "the man" are not: each may be another.
        """
        if phrase.kind != "definite":
            return []
        types = Counter(map(type_of, self._by_phrase[phrase]))
        groups = types["person"] * looks_plural(phrase.words[-1])
        if types["animal"] + groups < max(_RECURRING, types.total() / 2):
            return []
        bare = Phrase(phrase.words, "bare")  # as in "the ducks and hens"
        return [phrase, bare] if types["animal"] > groups else [phrase]

    def join(self, entity: int, other: int) -> None:
        if (record := self._records.pop(entity, None)) is None:
            return
        self._records[other].names += record.names
        self._records[other].genders += record.genders
        self._records[other].phrases += record.phrases
        for phrase in record.phrases:
            self._by_phrase[phrase][other] += self._by_phrase[phrase].pop(entity)
        for word in {word for name in record.names for word in name.words}:
            self._by_word[word] = self._by_word[word] - {entity} | {other}


def _may_be_one(types: set[str | None], uses: int) -> bool:
    """The Amazon is not Amazon. Only a name that recurs outweighs the types, which may be wrong."""
    return len(types) == 1 or (uses >= _RECURRING and types not in _APART)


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
