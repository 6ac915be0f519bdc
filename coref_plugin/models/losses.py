"""The loss of annotated texts, a passage at a time."""

from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from operator import add

import torch
from more_itertools import take
from torch import Tensor

from coref_plugin.document import Document, Span
from coref_plugin.errors import CorefError
from coref_plugin.models.batches import Texts, batches
from coref_plugin.models.teacher import Follower
from coref_plugin.modules.cursor import Cursor, Window
from coref_plugin.modules.memory import Memory
from coref_plugin.modules.mentions import Mentions, Place
from coref_plugin.modules.network import Network, same_spans
from coref_plugin.modules.passage import Passage
from coref_plugin.modules.span_embedder import EncodedSegment
from coref_plugin.modules.supervision import Annotation, Supervision

_SHORT_MENTION = 3  # words


class _Learner:
    """One annotation. Memory carries over between passages, but gradients do not."""

    def __init__(self, model: Network, texts: Texts, annotation: Annotation) -> None:
        self._texts = texts
        self._model = model
        self._annotation = annotation
        self._supervision = Supervision(annotation.clusters)
        self._cursor = Cursor()
        self._memory: Memory | None = None
        agreement = model.linker.agreement
        self._pronouns = agreement.targets(texts.words, annotation.clusters) if agreement else None
        shown = model.conventions.settings(annotation.conventions).singletons is not False
        # Where singletons are left out, a span that is no mention is harmless if it stays alone.
        self._links_every_span = not annotation.partial and not (
            model.singletons and annotation.singletons and shown
        )

    def loss(self, windows: list[tuple[Window, EncodedSegment]], is_last: bool) -> Tensor:
        found = [self._detect(*pair) for pair in windows]
        mentions = Mentions.cat([part for part, _ in found])
        loss = reduce(add, (part for _, part in found))
        if len(mentions):
            texts = self._texts.numbers(mentions)
            passage = self._model.passage(mentions, self._memory, texts=texts)
            joins, link_loss = self._link(passage, mentions)
            loss = loss + link_loss
            if not is_last:
                memory = passage.memory_after(joins)
                self._memory = self._model.eviction(memory, self._cursor.subwords)
        return self._annotation.loss_weight * loss

    def _detect(self, window: Window, encoded: EncodedSegment) -> tuple[Mentions, Tensor]:
        model, annotation, start = self._model, self._annotation, self._cursor.words
        encoded = model.conventions(encoded, annotation.conventions)
        gold = self._supervision.starting_in(start, start + len(window.segment.words))
        if model.gold_mentions:
            given = [(first - start, last - start) for first, last in gold]
            no_loss = encoded.vectors.new_zeros(())
            return model.describe(window, encoded, self._cursor, given), no_loss
        spans, scores = model.score_spans(encoded)
        kept = model.prune(encoded, scores, model.mention_threshold)
        if annotation.partial:
            found = [(first, last) for first, last in (spans[kept] + start).tolist()]
            gold = [self._supervision.widen(span, found) for span in gold]
        is_gold = same_spans(gold, spans + start).any(0)
        silent = self._of_unmarked_words(window, spans) & ~is_gold
        kept = kept[~silent[kept]]
        if annotation.partial:
            silent = ~is_gold & ~_cut_into(spans, spans[is_gold])
        elif model.singletons and not annotation.singletons:
            silent[kept] = _may_be_singletons(spans[kept], spans[is_gold])
        if model.gold_history or annotation.partial:
            kept = is_gold.index_fill(0, kept, True).nonzero().squeeze(1)
        mentions = model.describe(window, encoded, self._cursor, spans[kept].tolist(), scores[kept])
        return mentions, model.loss.mentions(scores[~silent], is_gold[~silent])

    def _of_unmarked_words(self, window: Window, spans: Tensor) -> Tensor:
        listed = [word.lower() in self._annotation.unmarked for word in window.segment.words]
        first, last = spans.unbind(1)
        return torch.tensor(listed, device=spans.device)[first] & (first == last)

    def _link(self, passage: Passage, mentions: Mentions) -> tuple[Tensor, Tensor]:
        model, supervision, partial = self._model, self._supervision, self._annotation.partial
        place, slot_ids = Place.columns(mentions.place), passage.ids.tolist()
        spans = list(zip(place.first.tolist(), place.last.tolist(), strict=True))
        device = mentions.vector.device
        if model.gold_history and not partial:
            joins = torch.tensor(supervision.gold_joins(spans, slot_ids), device=device)
        else:
            model.linker.eval()  # the choices are those that prediction would make
            with torch.no_grad():
                joins, _ = passage.decide()
            model.linker.train(model.training)
        antecedents, unlabelled = supervision.antecedents(spans, slot_ids, joins.tolist())
        counted = [self._links_every_span or supervision.is_gold(span) for span in spans]
        loss = model.loss.links(
            passage.scores(joins),
            antecedents.to(device),
            torch.tensor(counted, device=device),
            unlabelled.to(device) if partial else None,
        )
        if model.entity_types and (types := self._annotation.types):
            loss = loss + model.entity_types.loss(mentions.vector, list(map(types.get, spans)))
        return joins, loss + self._agreement_loss(mentions, spans)

    def _agreement_loss(self, mentions: Mentions, spans: list[Span]) -> Tensor | float:
        agreement, supervision = self._model.linker.agreement, self._supervision
        if agreement is None or self._pronouns is None:
            return 0.0
        rows = [row for row, span in enumerate(spans) if supervision.is_gold(span)]
        targets = self._pronouns[[supervision.cluster_of(spans[row]) for row in rows]]
        return agreement.loss(mentions.vector[rows], targets.to(mentions.vector.device))


def _cut_into(spans: Tensor, gold: Tensor) -> Tensor:
    """Whether each crosses a gold span, or is a piece of a short one, as "Mr." is of "Mr. Weston".

    Even a partial annotation rules these out. Without them it could only ever raise scores.
    """
    first, last, (start, end) = spans[:, :1], spans[:, 1:], gold.T
    overlaps, covers = (first <= end) & (start <= last), (first <= start) & (end <= last)
    in_long_one = (start <= first) & (last <= end) & (end - start >= _SHORT_MENTION)
    return (overlaps & ~covers & ~in_long_one).any(1)


def _may_be_singletons(found: Tensor, gold: Tensor) -> Tensor:
    """A span that shares an end with a gold one is more likely that mention, wrongly cut."""
    return ~(found[:, None] == gold).any(2).any(1)


def passage_losses(
    model: Network, examples: Iterable[tuple[Document, Sequence[Annotation]]]
) -> Iterator[Tensor]:
    """Losses that share no graph. Each text goes through the encoder once, however many
    annotations it has."""
    learners: list[_Learner] = []
    followers: list[Follower] = []
    for batch in batches(model, examples):
        segments = [segment for part in batch for segment in part.segments]
        own = torch.cat(model.vectors(segments, cached=True))
        wanted = model.teacher.vectors(segments) if model.teacher else own
        words = (word for segment in segments for word in segment.words)
        losses = [model.teacher.vector_loss(own, wanted, words)] if model.teacher else []
        sizes = [model.encoder.rows(window.segment) for part in batch for window in part.windows]
        vectors, targets = iter(own.split(sizes)), iter(wanted.split(sizes))
        for part in batch:
            if part.is_first:
                learners, followers = _readers(model, part.texts)
            windows = [(w, EncodedSegment.of(w.segment, next(vectors))) for w in part.windows]
            theirs = take(len(windows), targets)
            losses += [each.loss(windows, part.is_last) for each in learners]
            losses += [each.loss(windows, theirs, part.is_last) for each in followers]
        yield reduce(add, losses)


def _readers(model: Network, texts: Texts) -> tuple[list[_Learner], list[Follower]]:
    taught = [each for each in texts.annotations if each.taught]
    if taught and not model.teacher:
        raise CorefError("a corpus that is taught needs the trainer's callback coref_imitation")
    return (
        [_Learner(model, texts, each) for each in texts.annotations if not each.taught],
        [Follower(model, model.teacher.model, texts, each) for each in taught],
    )
