"""c2f-coref over Documents, on a transformer or on ELMo, scored by our metric."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

import torch
from allennlp.common import Lazy
from allennlp.data import Vocabulary
from allennlp.models import Model
from torch import Tensor, nn

from coref_plugin.archive.model import ArchivedModel
from coref_plugin.document import Document, Span
from coref_plugin.encoders.elmo import ElmoEncoder
from coref_plugin.encoders.encoder import TransformerEncoder
from coref_plugin.encoders.segmenter import Segment
from coref_plugin.errors import CorefError
from coref_plugin.models.metric import CorefScores
from coref_plugin.models.scored import ScoredModel
from coref_plugin.models.stream import Options, Resolution
from coref_plugin.modules.antecedent_features import Metadata
from coref_plugin.modules.context import Context
from coref_plugin.modules.span_ranker import Ranking, SpanRanker

# Every span is scored against every other, so memory grows with the square of the length.
MAX_WORDS = 10_000


class _CoarseToFine(ScoredModel):
    """All but the word vectors, which a subclass gives through `encoder` and `_encode`."""

    encoder: Any

    def _build(
        self,
        ranker: SpanRanker,
        word_dim: int,
        max_segments: int | None,
        mention_loss: float,
        link_threshold: float,
        scoring: str,
    ) -> None:
        self.ranker = ranker.build(word_dim)
        self._max_segments = max_segments
        self._mention_loss = mention_loss
        self.link_threshold = link_threshold
        self._scores = CorefScores(scoring)

    def _encode(self, segments: Sequence[Segment], cached: bool) -> Tensor:
        raise NotImplementedError

    def forward(self, documents: list[Document]) -> dict[str, Any]:
        """`loss` in training; otherwise `predictions`, which are also scored."""
        if self.training:
            return {"loss": torch.stack([self._loss(document) for document in documents]).mean()}
        predictions = [self._resolve(document, 0.0, True).document for document in documents]
        return self._scored(documents, predictions)

    def resolve(
        self, documents: Iterable[Document], options: Options = Options(), cached: bool = False
    ) -> Iterator[Resolution]:
        if options.singletons or options.given_mentions or options.cast:
            raise CorefError(
                "a c2f model neither finds singletons nor takes given mentions or a cast"
            )
        self.eval()
        return (self._resolve(document, options.threshold, cached) for document in documents)

    def _loss(self, document: Document) -> Tensor:
        segments = list(self.encoder.segmenter(document.sentences))
        if not segments:
            return 0 * torch.stack([weight.sum() for weight in self.ranker.parameters()]).sum()
        size = min(self._max_segments or len(segments), len(segments))
        start = int(torch.randint(len(segments) - size + 1, ()))
        shift = sum(len(segment.words) for segment in segments[:start])
        spans, ranking = self._rank(document, segments[start : start + size], True, shift)
        entities = {
            (first - shift, last - shift): entity
            for entity, cluster in enumerate(document.clusters)
            for first, last in cluster
        }
        labels = ranking.kept.new_tensor([entities.get(span, -1) for span in spans])
        mentions = nn.functional.binary_cross_entropy_with_logits(
            ranking.mention_scores.float(), (labels >= 0).float(), reduction="sum"
        )
        return self.ranker.marginal_loss(ranking, labels) + self._mention_loss * mentions

    @torch.no_grad()
    def _resolve(self, document: Document, threshold: float, cached: bool) -> Resolution:
        segments = list(self.encoder.segmenter(document.sentences))
        if not segments:
            return Resolution(
                replace(document, clusters=[], entity_types=None, quotations=None), {}
            )
        spans, ranking = self._rank(document, segments, cached)
        kept = [spans[index] for index in ranking.kept.tolist()]
        ranking.scores[:, 0] = self.link_threshold + threshold
        probabilities, choices = ranking.scores.softmax(1).max(1)
        clusters: list[list[Span]] = []  # for each kept span, its cluster
        for span, choice, candidates in zip(kept, choices.tolist(), ranking.antecedents.tolist()):
            clusters.append(clusters[candidates[choice - 1]] if choice else [])
            clusters[-1].append(span)
        linked = [c for span, c in zip(kept, clusters) if len(c) > 1 and c[0] == span]
        confidences = {
            span: probability
            for span, probability, cluster in zip(kept, probabilities.tolist(), clusters)
            if len(cluster) > 1
        }
        return Resolution(
            replace(document, clusters=linked, entity_types=None, quotations=None), confidences
        )

    def _rank(
        self, document: Document, segments: Sequence[Segment], cached: bool, shift: int = 0
    ) -> tuple[list[Span], Ranking]:
        """`shift` is the number of the document's words that come before `segments`."""
        words = [word.lower() for segment in segments for word in segment.words]
        if len(words) > MAX_WORDS:
            raise CorefError(
                f"{document.id or 'the document'} has {len(words):,} words, and a c2f model takes "
                f"{MAX_WORDS:,} at most: split it, or use incremental_coref"
            )
        spans = list(_spans(segments, self.ranker.max_span_width))
        ids: dict[tuple[str, ...], int] = {}
        strings = [
            [ids.setdefault(tuple(words[start : last + 1]), len(ids)) for start in (first, last)]
            for first, last in spans
        ]
        vectors = self._encode(segments, cached)
        bounds, matches = (torch.tensor(rows, device=vectors.device) for rows in (spans, strings))
        metadata = _metadata(document, segments, shift, vectors.device)
        return spans, self.ranker.rank(vectors, bounds, matches, metadata)


def _metadata(
    document: Document, segments: Sequence[Segment], shift: int, device: torch.device
) -> Metadata:
    numbers = [number for number, segment in enumerate(segments) for _ in segment.words]
    names = (document.speakers or [])[shift : shift + len(numbers)] or [""] * len(numbers)
    ids = {name: number for number, name in enumerate(dict.fromkeys(names))}
    return Metadata(
        sentence_lengths=[length for segment in segments for length in segment.sentence_lengths],
        segments=torch.tensor(numbers, device=device),
        speakers=torch.tensor([ids[name] for name in names], device=device),
        genre=document.genre,
    )


def _spans(segments: Sequence[Segment], width: int) -> Iterator[Span]:
    end = 0
    for segment in segments:
        for length in segment.sentence_lengths:
            start, end = end, end + length
            for first in range(start, end):
                yield from ((first, last) for last in range(first, min(first + width, end)))


@Model.register("c2f_coref")
class C2fCoref(ArchivedModel, _CoarseToFine):
    """docs/weak-supervision.md explains each key."""

    def __init__(
        self,
        vocab: Vocabulary,
        encoder: TransformerEncoder,
        ranker: Lazy[SpanRanker] = Lazy(SpanRanker),
        context: Lazy[Context] | None = None,
        max_training_segments: int | None = None,
        mention_loss: float = 0.0,
        link_threshold: float = 0.0,
        scoring: str = "drop",
        **kwargs: Any,
    ) -> None:
        super().__init__(vocab, **kwargs)
        if not encoder.pool_words:
            raise CorefError("c2f_coref ranks spans of words: leave model.encoder.pool_words true")
        self.encoder = encoder
        self.context = context.construct(input_dim=encoder.get_output_dim()) if context else None
        word_dim = (self.context or encoder).get_output_dim()
        self._build(
            ranker.construct(),
            word_dim,
            max_training_segments,
            mention_loss,
            link_threshold,
            scoring,
        )

    def _encode(self, segments: Sequence[Segment], cached: bool) -> Tensor:
        vectors = self.encoder(segments, cached)
        return torch.cat(self.context(vectors) if self.context else vectors)


@Model.register("c2f_coref_elmo")
class C2fCorefElmo(_CoarseToFine):
    """The original, on ELMo, GloVe and characters. Here a segment is a sentence."""

    def __init__(
        self,
        vocab: Vocabulary,
        encoder: ElmoEncoder,
        ranker: Lazy[SpanRanker] = Lazy(SpanRanker),
        max_training_segments: int | None = None,
        mention_loss: float = 0.0,
        link_threshold: float = 0.0,
        scoring: str = "drop",
        **kwargs: Any,
    ) -> None:
        super().__init__(vocab, **kwargs)
        self.encoder = encoder
        word_dim = encoder.get_output_dim()
        self._build(
            ranker.construct(),
            word_dim,
            max_training_segments,
            mention_loss,
            link_threshold,
            scoring,
        )

    def _encode(self, segments: Sequence[Segment], cached: bool) -> Tensor:
        return self.encoder(segments)
