"""Revises the links of a document, or of a stream's part, once it has all been read."""

from collections import Counter
from collections.abc import Callable

from coref_plugin.document import Document, Span
from coref_plugin.modules.findings import Findings
from coref_plugin.modules.narrative import attribution
from coref_plugin.modules.narrative.identities import Identities
from coref_plugin.modules.narrative.turns import Story
from coref_plugin.text.english.words import is_a

# The shares that were right in Emma and The Sign of the Four.
_SURE_IF_TAGGED, _SURE_OTHERWISE = 0.9, 0.6
_CALLS_TO_NAME = 3


class Revision:
    """`is_fixed` says which entities are a speaker's or a cast's, and so are never merged away."""

    def __init__(self, findings: Findings, is_fixed: Callable[[int], bool]) -> None:
        self._findings = findings
        self._is_fixed = is_fixed
        self._identities = Identities()
        self._narrator: int | None = None

    def __call__(self, document: Document) -> None:
        findings, words = self._findings, document.words
        self._identities.record(words, findings.links)
        for pair in self._identities.duplicates(set(findings.links.values()), self._is_person):
            self._join(*pair)
        story = Story(document, findings.links, self._is_person)
        if not story.quoted:
            return
        if not document.speakers:
            self._find_narrator(words, story)
        self._name_the_called(story)
        turns = story.turns()
        speakers = attribution.speakers(turns, findings.links)
        for turn, speaker, addressee in zip(
            turns, speakers, attribution.addressees(turns, speakers)
        ):
            findings.add_quotations(turn.quotations, speaker)
            sure = _SURE_OTHERWISE if turn.tagged is None else _SURE_IF_TAGGED
            self._move(turn.first_person, speaker, sure)
            self._move(turn.second_person, addressee, _SURE_OTHERWISE)

    def _is_person(self, entity: int) -> bool:
        kind = self._findings.type_of(entity)
        is_named = kind is None and self._identities.has_name(entity)
        return kind == "person" or is_named or self._identities.has_gender(entity)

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
        """Each "I" outside quotations is the same person."""
        links = self._findings.links
        spans = [
            (first, last)
            for first, last in links
            if first == last and first not in story.quoted and is_a(words[first], "first_person")
        ]
        if spans and self._narrator is None:
            self._narrator = Counter(map(links.__getitem__, spans)).most_common(1)[0][0]
        self._move(spans, self._narrator, _SURE_IF_TAGGED)

    def _name_the_called(self, story: Story) -> None:
        """A narrator has no name in the narration, but answers to one: "Come, Watson." """
        if self._narrator is None:
            return
        links, turns = self._findings.links, story.turns()
        narrated = Counter(
            entity for (first, _), entity in links.items() if first not in story.quoted
        )
        calls = Counter(entity for turn in turns for entity in turn.called)
        answered = Counter(
            entity
            for number, turn in enumerate(turns)
            for entity in turn.called
            if any(each.tagged == self._narrator for each in turns[max(number - 1, 0) : number + 2])
        )
        for entity, count in answered.items():
            if count >= _CALLS_TO_NAME and narrated[entity] < calls[entity]:
                self._join(entity, self._narrator)
