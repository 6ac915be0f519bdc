"""What a resolver gives back."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

from coref_plugin.document import CharSpan, Document, Span
from coref_plugin.errors import CorefError
from coref_plugin.inference.entities import Cluster, Quotation, cluster_of, clusters_of
from coref_plugin.text.english.calibration import calibrated
from coref_plugin.text.english.cast import Cast
from coref_plugin.text.english.chains import may_be_verb
from coref_plugin.text.english.resolved_text import Edit, Rewriter
from coref_plugin.text.english.words import is_a
from coref_plugin.text.identification import language_of
from coref_plugin.text.spans import checked_bounds, with_text

_SURE_IF_TAGGED = 0.97  # an "I" beside "said Ann" is Ann, whatever the links between them
_ENOUGH = 0.95
_SHORT = 1000  # characters


def check_min_confidence(least: float | None) -> None:
    if least is not None and not 0 <= least <= 1:
        raise CorefError(f"min_confidence is from 0 to 1, not {least}")


class Result:
    """The clusters of one document. A notebook shows it as marked-up text."""

    def __init__(
        self,
        document: Document,
        confidences: Mapping[Span, float],
        language: str,
        singletons: bool,
        cast: Cast | None = None,
        min_confidence: float = 0.0,
        detected: Collection[Span] = (),
        tagged: Collection[Span] = (),
    ) -> None:
        self.document: Document = document
        self._confidences = confidences
        self._language_setting = language
        self._singletons = singletons
        self._cast = cast
        self._min_confidence = min_confidence
        self._detected = detected
        self._tagged = tagged

    @cached_property
    def _spaced(self) -> Document:
        return with_text(self.document)

    @cached_property
    def text(self) -> str:
        """The input, untouched. Words that came without a text are joined by spaces."""
        return self._spaced.text or ""

    @cached_property
    def language(self) -> str:
        """The code that was given, or that was identified; "xx" for one that has no tokeniser."""
        return language_of(self.text, self._language_setting).lower()

    @cached_property
    def words(self) -> list[str]:
        return self.document.words

    @cached_property
    def char_clusters(self) -> list[list[CharSpan]]:
        return self._spaced.char_clusters or []

    @cached_property
    def clusters(self) -> list[Cluster]:
        return clusters_of(self._spaced, self._confidences, self._cast, self.language)

    @cached_property
    def quotations(self) -> list[Quotation]:
        """Empty for a model that looks for none. A speaker may be too rare to be in `clusters`."""
        offsets, found = self._spaced.offsets or [], []
        known = {(m.first, m.last): cluster for cluster in self.clusters for m in cluster}
        for first, last, who in self.document.quotations or ():
            if who and who not in known:
                known[who] = cluster_of(
                    [who], self.text, offsets, self._confidences, None, self._cast, self.language
                )
            start, end = offsets[first][0], offsets[last][1]
            found.append(Quotation(self.text[start:end], start, end, known[who] if who else None))
        return found

    def resolved_text(
        self,
        descriptions: bool = False,
        speakers: bool = False,
        min_confidence: float | None = None,
    ) -> str:
        """The text with names in the place of third-person pronouns. English only.

        descriptions: also replace "the company" by its name.
        speakers: also replace "I" and "you", and make their verbs agree.
        min_confidence: leave less sure mentions as they are. By default, the model's own setting.
        """
        return self._rewriter(descriptions, speakers, min_confidence).resolved(0, len(self.text))

    def edits(
        self,
        descriptions: bool = False,
        speakers: bool = False,
        min_confidence: float | None = None,
    ) -> list[Edit]:
        """The replacements that make `resolved_text` of `text`, in order."""
        return self._rewriter(descriptions, speakers, min_confidence).edits(0, len(self.text))

    def resolved_chunks(
        self,
        slices: Iterable[Sequence[int]],
        descriptions: bool = True,
        speakers: bool = False,
        min_confidence: float | None = None,
    ) -> list[str]:
        """These slices of `text`, each changed just enough to name its entities once."""
        rewriter = self._rewriter(descriptions, speakers, min_confidence)
        return [rewriter.self_contained(*checked_bounds(self.text, each)) for each in slices]

    def _rewriter(self, descriptions: bool, speakers: bool, least: float | None) -> Rewriter:
        document = with_text(self._without_unsure_links(least))
        voices = list(map(self._speaker, document.clusters)) if speakers else None
        clusters = document.char_clusters or []
        return Rewriter(self.text, clusters, self.language, descriptions, voices)

    def _speaker(self, cluster: list[Span]) -> str | None:
        """Who says its "I"."""
        words, speakers = self.words, self.document.speakers
        own = (a for a, b in cluster if a == b and is_a(words[a], "first_person"))
        return next((speakers[word] for word in own), None) if speakers else None

    def _without_unsure_links(self, least: float | None) -> Document:
        """A mention whose tie to the name is less sure than `least` becomes its own entity."""
        check_min_confidence(least)
        unsure = {
            span
            for span, value in self._name_confidences.items()
            if value < (self._default_least(span) if least is None else least)
        }
        sure = [[span for span in each if span not in unsure] for each in self.document.clusters]
        alone = unsure | self._beside_her()
        return replace(self.document, clusters=sure + [[span] for span in sorted(alone)])

    def _default_least(self, span: Span) -> float:
        """The model's setting is for long texts, where one wrong name spoils many pronouns.

        A description, an "I" or a "you" needs less, since the caller has asked for those.
        """
        is_pronoun = span[0] == span[1] and is_a(self.words[span[0]], "replaceable")
        is_risky = is_pronoun and len(self.text) > _SHORT
        return self._min_confidence if is_risky else min(self._min_confidence, _ENOUGH)

    def _beside_her(self) -> set[Span]:
        """The hidden singletons that tell "sold her bike" from "asked her questions"."""
        words = self.words
        return {
            (first, last)
            for first, last in self._detected
            if last < len(words)  # a stream may have read on since this result
            and "her" in map(str.lower, words[max(first - 1, 0) : first + 1])
            and not (first == last and is_a(words[first], "pronoun"))
        }.difference(self.document.mentions)

    @cached_property
    def _name_confidences(self) -> dict[Span, float]:
        offsets = self._spaced.offsets or []
        found: dict[Span, float] = {}
        for cluster, type in zip(map(sorted, self.document.clusters), self.document.cluster_types):
            slices = [(offsets[first][0], offsets[last][1]) for first, last in cluster]
            links = [self._confidences.get(span, 1.0) for span in cluster]
            if may_be_verb(self.text, slices, type):
                found |= dict.fromkeys(cluster, 0.0)
            else:
                found |= dict(zip(cluster, calibrated(self.text, slices, links)))
        return found | {span: _SURE_IF_TAGGED for span in found if span in self._tagged}

    def to_json(self) -> dict[str, Any]:
        """One line of the `jsonl` format."""
        from coref_plugin.formats.json.jsonl import to_json

        return to_json(self.document)

    def to_html(self, gold: Document | None = None) -> str:
        """A self-contained page. With `gold`, it marks the mistakes."""
        return self._html(gold, whole_page=True)

    def _repr_html_(self) -> str:
        return self._html(None, whole_page=False)

    def _html(self, gold: Document | None, whole_page: bool) -> str:
        from coref_plugin.inference.page import render
        from coref_plugin.inference.page.view import view

        shown = view(self.document, gold, self._singletons, self._cast, self.language)
        return "".join(render([shown], whole_page=whole_page))

    def __repr__(self) -> str:
        return f"Result({self.clusters})"
