"""Distillation: the model in training learns a teacher's word vectors, and its choices.

A label says a few bits about one word in three, and a vector says hundreds about each. The
teacher's choices need no labels, so any text will do.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import reduce
from operator import add

import torch
from more_itertools import split_into
from torch import Tensor, nn

from coref_plugin.encoders.segmenter import Segment
from coref_plugin.models.batches import Texts
from coref_plugin.modules.cursor import Cursor, Window
from coref_plugin.modules.loss import with_dummy
from coref_plugin.modules.memory import Memory
from coref_plugin.modules.mentions import Mentions
from coref_plugin.modules.network import Network
from coref_plugin.modules.span_embedder import EncodedSegment
from coref_plugin.modules.supervision import Annotation

_MEMORY = 50_000  # words over which the map between the two models is fitted
_RIDGE = 1e-3
_TEMPERATURE = 2.0  # lets the teacher's second choices be heard


class Teacher:
    """Not a module, so that the student's archive gains no parameters."""

    def __init__(
        self, model: Network, weight: float, emphasis: Mapping[str, float] | None = None
    ) -> None:
        self.model = model
        self.moments = torch.zeros(())
        self._weight = weight
        self._emphasis = {word.lower(): own for word, own in (emphasis or {}).items()}

    def emphasis(self, texts: Iterable[str], like: Tensor) -> Tensor:
        """(texts, 1): how many times each word or mention counts."""
        weights = [self._emphasis.get(text.lower(), 1.0) for text in texts]
        return torch.tensor(weights, device=like.device)[:, None]

    @torch.no_grad()
    def vectors(self, segments: Sequence[Segment]) -> Tensor:
        """(words, dim). The teacher has its own subwords, so it cuts each segment anew."""
        texts = (split_into(each.words, each.sentence_lengths) for each in segments)
        theirs = [part for text in texts for part in self.model.encoder.segmenter(text)]
        return torch.cat(self.model.vectors(theirs, cached=False)).float()

    def vector_loss(self, own: Tensor, wanted: Tensor, words: Iterable[str]) -> Tensor:
        """`weight` times a word, the share of the variance of `wanted` that no linear map of `own`
        explains. The map is fitted by least squares as training goes."""
        with torch.autocast(own.device.type, enabled=False):
            own = nn.functional.pad(own.float(), (0, 1), value=1.0)
            weights, variance = self._fit(own.detach(), wanted)
            errors = (own @ weights - wanted).square() * self.emphasis(words, own)
            return self._weight * errors.sum() / variance

    def _fit(self, own: Tensor, wanted: Tensor) -> tuple[Tensor, Tensor]:
        """The map, and the total variance of `wanted`. The last column of `own` is all ones."""
        both, size = torch.cat([own, wanted], dim=1), own.size(1)
        faded = self.moments.to(own.device) * (1 - 1 / _MEMORY) ** len(both)
        self.moments = faded + both.T @ both
        means = self.moments / self.moments[size - 1, size - 1]
        ridge = _RIDGE * torch.eye(size, device=own.device)
        weights = torch.linalg.solve(means[:size, :size] + ridge, means[:size, size:])
        return weights, (means.diagonal()[size:] - means[size - 1, size:].square()).sum()


class Follower:
    """One text without labels. Both models read the teacher's mentions and make its links."""

    def __init__(
        self, model: Network, teacher: Network, texts: Texts, annotation: Annotation
    ) -> None:
        self._model, self._teacher = model, teacher
        self._texts, self._annotation = texts, annotation
        self._threshold = teacher.mention_threshold_under(annotation.conventions)
        self._cursor, self._their_cursor = Cursor(), Cursor()
        self._memory: Memory | None = None
        self._their_memory: Memory | None = None

    def loss(
        self, windows: list[tuple[Window, EncodedSegment]], wanted: list[Tensor], is_last: bool
    ) -> Tensor:
        """`wanted` has the teacher's vectors for each window."""
        found = [self._detect(*pair, each) for pair, each in zip(windows, wanted, strict=True)]
        ours, theirs, loss = (reduce(add, parts) for parts in zip(*found, strict=True))
        if len(ours):
            loss = loss + self._link(ours, theirs, is_last) + self._types(ours, theirs)
        return self._annotation.loss_weight * loss

    def _detect(
        self, window: Window, encoded: EncodedSegment, wanted: Tensor
    ) -> tuple[Mentions, Mentions, Tensor]:
        model, teacher, conventions = self._model, self._teacher, self._annotation.conventions
        encoded = model.conventions(encoded, conventions)
        spans, scores = model.score_spans(encoded)
        with torch.no_grad():
            read = teacher.conventions(replace(encoded, vectors=wanted), conventions)
            targets = teacher.detector(read, spans, teacher.span_embedder).float()
            kept = teacher.prune(read, targets, self._threshold)
            found = spans[kept].tolist()
            theirs = teacher.describe(window, read, self._their_cursor, found, targets[kept])
        ours = model.describe(window, encoded, self._cursor, found, scores[kept])
        return ours, theirs, model.loss.mentions(scores, targets.sigmoid())

    def _link(self, ours: Mentions, theirs: Mentions, is_last: bool) -> Tensor:
        texts = self._texts.numbers(ours)
        with torch.no_grad():
            their_passage = self._teacher.passage(theirs, self._their_memory, texts=texts)
            joins, targets = their_passage.decide()
        passage = self._model.passage(ours, self._memory, texts=texts)
        if not is_last:  # one policy for both, so that they remember the same entities
            self._memory, self._their_memory = (
                self._model.eviction(each.memory_after(joins), self._cursor.subwords)
                for each in (passage, their_passage)
            )
        shares = with_dummy(targets / _TEMPERATURE).softmax(1)
        logs = with_dummy(passage.scores(joins) / _TEMPERATURE).log_softmax(1)
        spans = ours.place[:, :2].tolist()
        said = (" ".join(self._texts.words[first : last + 1]) for first, last in spans)
        weights = self._model.teacher.emphasis(said, logs)
        return -_TEMPERATURE * (weights * shares * logs.where(shares > 0, 0)).sum()

    def _types(self, ours: Mentions, theirs: Mentions) -> Tensor | float:
        head, their_head = self._model.entity_types, self._teacher.entity_types
        if not (head and their_head and head.names == their_head.names):
            return 0.0
        return head.loss(ours.vector, their_head(theirs.vector).detach())
