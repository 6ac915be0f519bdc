"""The state of one document in prediction, and the steps that each window takes it through."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, repeat
from typing import Any, NamedTuple, TypeVar

import numpy
import torch
from more_itertools import constrained_batches, flatten, split_into
from torch import Tensor

from coref_plugin._util.heap import trim_heap
from coref_plugin.document import Document, Span
from coref_plugin.modules.cursor import Cursor, Window
from coref_plugin.modules.findings import Findings
from coref_plugin.modules.loss import with_dummy
from coref_plugin.modules.memory import Memory
from coref_plugin.modules.mentions import Mentions, Place
from coref_plugin.modules.names import Names
from coref_plugin.modules.narrative.absences import Absences
from coref_plugin.modules.narrative.citations import with_authors_whole
from coref_plugin.modules.narrative.contrasts import contrasts
from coref_plugin.modules.narrative.genders import Genders
from coref_plugin.modules.narrative.revision import Revision
from coref_plugin.modules.nested_repeats import repeats, without_asides
from coref_plugin.modules.network import Network, same_spans
from coref_plugin.modules.span_embedder import EncodedSegment
from coref_plugin.modules.speakers import Speakers
from coref_plugin.text.english.cast import Cast
from coref_plugin.text.english.person_names import without_ending

_TRIM_EVERY = 4000  # words of one document
_SHORTLIST = 24  # with 16, three times as many choices change
_SCANNED_ROWS = 256  # of several segments; the tables of spans grow with their square
_T = TypeVar("_T")


@dataclass(frozen=True)
class Options:
    """None leaves the choice to the model's config."""

    singletons: bool | None = None
    threshold: float = 0.0
    """Added to the logit by which a link must beat starting a new entity."""
    given_mentions: bool | None = None
    """Link the document's own mentions instead of looking for any."""
    conventions: str | None = None
    cast: Cast | None = None


class Scanned(NamedTuple):
    """A segment under its document's conventions, and s_m of its spans where that is wanted."""

    encoded: EncodedSegment
    scored: tuple[Tensor, Tensor] | None


class Detected(NamedTuple):
    """A window that is ready to be linked."""

    state: "State"
    window: Window
    mentions: Mentions
    spans: list[Span]
    """Counted through the document. `inside` and `names` count from the window's first word."""
    inside: list[Span]
    names: list[Span]
    favour: numpy.ndarray


class State:
    """One document, read in as many parts as it comes in. Only the output grows with it.

    If its `length` in words is known, nothing is remembered of its last window.
    """

    def __init__(self, model: Network, options: Options, length: int | None = None) -> None:
        self._model = model
        self._length = length
        self._conventions = options.conventions
        own = model.conventions.settings(options.conventions)
        self._mention_threshold = model.mention_threshold_under(options.conventions)
        self._threshold = _chosen(own.link_threshold, model.link_threshold) + options.threshold
        marks_singletons = _chosen(own.singletons, model.singletons)
        singletons = _chosen(options.singletons, marks_singletons)
        self._given = _chosen(options.given_mentions, model.gold_mentions)
        # Guidelines that mark singletons may count "al." among them, as GUM's do.
        self._joins_authors = model.narrative and not marks_singletons
        self._cursor = Cursor()
        self._memory: Memory | None = None
        self._names = Names()
        self._speakers = Speakers(self._names, options.cast or Cast())
        types = model.entity_types
        self._findings = Findings(types.names if types else None, singletons)
        self._genders = Genders() if model.narrative else None
        self._absences = Absences() if model.narrative else None
        self._revise = Revision(self._findings, self._speakers.holds) if model.narrative else None
        self.so_far, self.confidences = self._findings.so_far, self._findings.confidences
        self.detected, self.tagged = self._findings.detected, self._findings.tagged

    def found(self, document: Document | None = None) -> Document:
        """`document`, or else one without words, with what has been found so far."""
        return self.so_far().of(document or Document("", []))

    def end(self, part: Document) -> None:
        """After the last window of a document, or of a part of one."""
        if self._revise:
            self._revise(part)
        self._findings.end_part(sum(map(len, part.sentences)))

    def scan(self, segments: Sequence[EncodedSegment]) -> list[Scanned]:
        """The work that no earlier window bears on, so that another thread may do it ahead.

        The segments may be of any documents that have this one's options.
        """
        model = self._model
        segments = [model.conventions(each, self._conventions) for each in segments]
        if self._given and not model.joint:
            return [Scanned(each, None) for each in segments]
        runs = constrained_batches(
            segments, _SCANNED_ROWS, get_len=lambda each: len(each.vectors), strict=False
        )
        return list(map(Scanned, segments, flatten(map(model.score_spans_of_each, runs))))

    def detect(self, window: Window, scanned: Scanned) -> Detected:
        """The window's mentions, and what the rules say of their links."""
        model, words, start = self._model, window.segment.words, self._cursor.words
        window = self._speakers.meet(window)
        ids = self._memory.ids.tolist() if self._memory else []
        spans, scores = self._spans(window, scanned)
        ids += range(self._cursor.mentions, self._cursor.mentions + len(spans))
        mentions = model.describe(window, scanned.encoded, self._cursor, spans, scores)
        if self._cursor.words % _TRIM_EVERY < len(words):
            trim_heap()
        inside = [(a, min(b, len(words) - 1)) for a, b in spans]  # a given one may run past the end
        names = [without_ending(words, span) for span in inside] if model.narrative else inside
        favour = model.name_bonus * self._names.votes(words, names, ids)
        favour += self._genders.bars(words, inside, ids) if self._genders else 0
        if self._absences and self._memory:
            idle = (start - Place.columns(self._memory.entities.last_place).last).tolist()
            favour -= self._absences.costs(words, inside, ids, idle)
        in_whole = [(start + first, start + last) for first, last in spans]
        return Detected(self, window, mentions, in_whole, inside, names, favour)

    def stands_alone(self, window: Window) -> bool:
        """Whether this is all of the document, and no participant has to be followed through it."""
        return len(window.segment.words) == self._length and not self._speakers.are_known()

    def link(self, texts: Sequence[Detected]) -> None:
        """Link, update, evict: for this state's window, or for several that each stand alone."""
        model, own = self._model, texts[0]
        sizes = [len(each.spans) for each in texts]
        mentions = Mentions.cat([each.mentions for each in texts])
        numbers = torch.repeat_interleave(torch.tensor(sizes)) if texts[1:] else None
        passage = model.passage(mentions, self._memory, self._threshold, numbers)
        if model.runtime == "int8" and model.linker.history:  # the paper's linker is unmeasured
            passage.shortlist = _SHORTLIST
        passage.apart = [
            (start + later, start + earlier)
            for each, start in zip(texts, accumulate(sizes, initial=0))
            for later, earlier in (contrasts(each.window, each.inside) if model.narrative else ())
        ]
        favour = torch.block_diag(*(torch.from_numpy(each.favour) for each in texts)).numpy()
        joins, scores, placed = self._speakers.decide(passage, own.window, own.inside, favour)
        entities = passage.ids[joins].tolist()
        if self._cursor.words != self._length:
            self._memory = model.eviction(passage.memory_after(joins), self._cursor.subwords)
            remembered = set(self._memory.ids.tolist())
            for signs in filter(None, [self._names, self._genders, self._absences]):
                signs.record(own.window.segment.words, own.names, entities)
                signs.keep(remembered)

        tempered = scores / model.confidence_temperature
        confidences = _probabilities(tempered, joins).masked_fill(placed, 1.0).tolist()
        head = model.entity_types
        types = head(mentions.vector).cpu().numpy() if head else repeat(None)
        links = zip(entities, confidences, mentions.score.tolist(), types)
        for each, rows in zip(texts, split_into(links, sizes), strict=True):
            each.state._keep(each, *zip(*rows, strict=True))

    def _keep(
        self,
        found: Detected,
        entities: Sequence[int],
        confidences: Sequence[float],
        scores: Sequence[float],
        types: Sequence[Any],
    ) -> None:
        words, keeps_all = found.window.segment.words, self._model.nested_repeats or self._given
        dropped = set() if keeps_all else repeats(words, found.inside, entities, scores)
        sure = [self._given or score > 0 for score in scores]
        for row, values in enumerate(zip(found.spans, entities, confidences, sure, types)):
            if row not in dropped:
                self._findings.add(*values)

    def _spans(self, window: Window, scanned: Scanned) -> tuple[list[Span], Tensor | None]:
        """The window's mentions, in text order, and their s_m."""
        model = self._model
        if scanned.scored is None:
            return window.gold, None
        spans, scores = scanned.scored
        if self._given:
            # The link scores were learned beside s_m, and are too low without it. A given span is
            # a mention, though, so one that the detector doubts or cannot see scores 0.
            return window.gold, (same_spans(window.gold, spans) * scores.relu()).sum(1)
        if self._joins_authors:
            scores = with_authors_whole(window.segment.words, spans, scores)
        kept = model.prune(scanned.encoded, scores, self._mention_threshold)
        if model.narrative and not model.nested_repeats:
            kept = kept[
                without_asides(window.segment.words, spans[kept].tolist(), scores[kept].tolist())
            ]
        return self._speakers.mentions(window, spans, scores, kept)


def _probabilities(scores: Tensor, joins: Tensor) -> Tensor:
    """Of each mention's choice, by the linker alone. Its own slot, the dummy, scores -inf."""
    links = scores.gather(1, joins[:, None]).isfinite()
    return with_dummy(scores).softmax(dim=1).gather(1, (joins[:, None] + 1) * links).squeeze(1)


def _chosen(option: _T | None, default: _T) -> _T:
    return default if option is None else option
