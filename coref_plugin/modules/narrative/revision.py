"""Revises the links of a document, or of a stream's part, once it has all been read."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from itertools import chain, pairwise
from typing import NamedTuple

from coref_plugin.document import Document, Span
from coref_plugin.modules.findings import Findings
from coref_plugin.modules.narrative import attribution
from coref_plugin.modules.narrative.attribution import Person
from coref_plugin.modules.narrative.definitions import second_names, uses_of_short_forms
from coref_plugin.modules.narrative.identities import Identities
from coref_plugin.modules.narrative.monologues import Monologues
from coref_plugin.modules.narrative.stage import Stage
from coref_plugin.modules.narrative.turns import Story
from coref_plugin.text.english.person_names import gender_of, parsed
from coref_plugin.text.english.words import is_a

# Rough confidences for a mention that is moved, with and without a "said X".
_SURE_IF_TAGGED, _SURE_OTHERWISE = 0.9, 0.6
_ANSWERS_TO_NAME = 3
# For who is meant by a quoted "he" or "she", set on Emma.
_LINKED_ODDS, _ADDRESSEE_ODDS, _UNNAMED = 2.0, 0.15, 0.01
_NARRATOR_SPEAKS = 300  # words of narration, at most, for each "I" of a narrator
_NARRATOR = -1  # an id that no entity in memory has


class _Talk(NamedTuple):
    """Where people are named, and where the linker has given them a quoted "he" or "she"."""

    names: Stage
    pronouns: Stage


class Revision:
    """`is_fixed` says which entities are a speaker's or a cast's, and so are never merged away."""

    def __init__(self, findings: Findings, is_fixed: Callable[[int], bool]) -> None:
        self._findings = findings
        self._is_fixed = is_fixed
        self._identities = Identities()
        self._monologues = Monologues(findings, below=_NARRATOR)
        self._narrator: int | None = None

    def __call__(self, document: Document) -> None:
        findings, words = self._findings, document.words
        self._merge(words)
        if not document.speakers:
            self._monologues.revise(document)
        story = Story(document, findings.links, self._is_person, self._identities)
        if not story.quoted:
            return
        if not document.speakers:
            self._find_narrator(words, story)
        self._name_the_called(words, story)
        self._attribute(words, story, has_paragraphs=bool(document.offsets))

    def _attribute(self, words: list[str], story: Story, has_paragraphs: bool) -> None:
        """Without paragraphs the turns are a guess, and only a "said X" outweighs the linker."""
        turns, links = story.turns(), self._findings.links
        pronouns = Stage((span[0], links[span]) for turn in turns for span in turn.third_person)
        talk = _Talk(story.stage(quoted=True), pronouns)
        speakers = attribution.speakers(turns, links, self._narrated_gender)
        addressees = attribution.addressees(turns, speakers)
        for number, (turn, speaker, addressee) in enumerate(zip(turns, speakers, addressees)):
            self._findings.add_quotations(turn.quotations, speaker)
            is_tagged = turn.tagged == speaker
            sure = _SURE_IF_TAGGED if is_tagged else _SURE_OTHERWISE
            if has_paragraphs or is_tagged:
                self._move(turn.first_person, speaker, sure)
                if turn.tagged_by_name is not None:
                    self._findings.add_tagged(turn.first_person)
                if has_paragraphs or attribution.is_tagged_nearby(turns, number, addressee):
                    self._move(turn.second_person, addressee, _SURE_OTHERWISE)
            if has_paragraphs:
                self._monologues.keep_apart(turn.first_person, turn.second_person)
                if turn.tag and turn.tag.kind in ("pronoun", "description"):
                    self._move([turn.tag.span], speaker, sure)
                for span in turn.third_person:
                    self._place(span, gender_of([words[span[0]]]), talk, (speaker, addressee))

    def _merge(self, words: list[str]) -> None:
        findings, people = self._findings, self._identities
        people.record(words, findings.links)
        entities = set(findings.links.values())
        for entity, other in chain(
            people.duplicates(entities, self._is_person),
            people.namesakes(entities, findings.type_of),
            self._defined(words),
            people.duplicates(entities, self._is_person),  # two who had one name may now be one
        ):
            if not (findings.adds_nothing(entity, other) or findings.adds_nothing(other, entity)):
                self._join(entity, other)

    def _defined(self, words: list[str]) -> Iterator[tuple[int, int]]:
        """Each entity that the text says is another, with that other."""
        links, type_of = self._findings.links, self._findings.type_of
        for name, other in second_names(words, links):
            if type_of(links[name]) == type_of(links[other]):  # not "Ada, born May 1815"
                yield links[name], links[other]
        for use, term, defined in uses_of_short_forms(words, links):
            if self._identities.goes_by(links[use], term):
                yield links[use], links[defined]

    def _place(self, span: Span, gender: str, talk: _Talk, talking: tuple[Person, Person]) -> None:
        """A quoted "he" or "she" is not its speaker, and seldom someone whom nobody talks of.

        A link to a name just before is better evidence than that.
        """
        linked, people, (speaker, addressee) = self._findings.links[span], self._identities, talking
        if linked != speaker and talk.names.has_just_named(linked, span[0]):
            return
        names, pronouns = talk.names.uses(span[0]), talk.pronouns.uses(span[0])

        def odds(entity: int) -> float:
            prior = _LINKED_ODDS ** (entity == linked) * _ADDRESSEE_ODDS ** (entity == addressee)
            return prior * (names[entity] + _UNNAMED) * (1 + pronouns[entity])

        alike = [
            linked,
            *(
                entity
                for entity in names
                if people.gender(entity) == gender and people.has_name(entity)
            ),
        ]
        others = (entity for entity in alike if entity != speaker)
        self._move([span], max(others, key=odds, default=None), _SURE_OTHERWISE)

    def _narrated_gender(self, entity: int) -> str:
        is_narrator = entity == self._narrator
        return attribution.NARRATOR if is_narrator else self._identities.likely_gender(entity)

    def _is_person(self, entity: int) -> bool:
        kind = self._findings.type_of(entity)
        is_named = kind is None and self._identities.has_name(entity)
        return kind == "person" or is_named or bool(self._identities.gender(entity))

    def _join(self, entity: int, other: int) -> None:
        if self._is_fixed(entity):
            entity, other = other, entity
        if entity != other and not self._is_fixed(entity):
            self._identities.join(entity, other)
            self._findings.merge(entity, other)
            self._narrator = other if self._narrator == entity else self._narrator

    def _move(self, spans: list[Span], entity: int | None, confidence: float) -> None:
        if entity is not None:
            for span in spans:
                self._findings.move(span, entity, confidence)

    def _find_narrator(self, words: list[str], story: Story) -> None:
        """Each "I" outside quotations is the same person, unless there are only stray ones."""
        links = self._findings.links
        spans = [
            (first, last)
            for first, last in links
            if first == last and first not in story.quoted and is_a(words[first], "first_person")
        ]
        if self._narrator is None:
            if not spans or len(spans) * _NARRATOR_SPEAKS < len(words) - len(story.quoted):
                return
            self._narrator = Counter(map(links.__getitem__, spans)).most_common(1)[0][0]
            told = (
                a
                for (a, _), own in links.items()
                if own == self._narrator and a not in story.quoted
            )
            if any(is_a(words[word], "masculine", "feminine") for word in told):
                self._narrator = _NARRATOR  # the narration calls that one "he" or "she"
        self._move(spans, self._narrator, _SURE_IF_TAGGED)

    def _name_the_called(self, words: list[str], story: Story) -> None:
        """A name that the narration seldom uses belongs to whoever answers to it."""
        links, turns, people = self._findings.links, story.turns(), self._identities
        narrated = Counter(
            entity
            for (first, last), entity in links.items()
            if first not in story.quoted and parsed(words[first : last + 1])
        )
        calls = Counter(entity for turn in turns for entity in turn.called)
        answers: defaultdict[int, Counter[int]] = defaultdict(Counter)
        for turn, answer in pairwise(turns):
            if answer.tagged is not None and answer.tagged != turn.tagged and not answer.narration:
                for entity in turn.called:
                    answers[entity][answer.tagged] += 1
        joined: set[int] = set()
        for entity, counts in answers.items():
            ((speaker, count),) = counts.most_common(1)
            agrees = len({people.gender(entity), people.gender(speaker)} - {""}) < 2
            is_usual = count >= max(_ANSWERS_TO_NAME, 0.6 * counts.total())
            if is_usual and agrees and narrated[entity] < calls[entity]:
                if joined.isdisjoint((entity, speaker)):
                    joined |= {entity, speaker}
                    self._join(entity, speaker)
