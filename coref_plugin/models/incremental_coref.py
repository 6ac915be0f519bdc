"""The incremental model of Xia et al. (2020), as reformulated by Xia and Van Durme (2021)."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import reduce
from itertools import chain, repeat, takewhile
from operator import add
from typing import Any

import torch
from allennlp.common import Lazy
from allennlp.data import Vocabulary
from allennlp.models import Model
from more_itertools import mark_ends, split_into
from torch import Tensor

from coref_plugin.archive.model import ArchivedModel
from coref_plugin.document import Document, Span
from coref_plugin.encoders.encoder import TransformerEncoder
from coref_plugin.encoders.int8 import Int8Runtime
from coref_plugin.encoders.segmenter import Segment
from coref_plugin.errors import CorefError
from coref_plugin.models.metric import CorefScores
from coref_plugin.models.scored import ScoredModel
from coref_plugin.models.stream import Options, Resolution, Stream, resolve
from coref_plugin.modules import string_match as spelling
from coref_plugin.modules.context import Context
from coref_plugin.modules.cursor import Cursor, Window, windows
from coref_plugin.modules.detectors import MentionDetector, prune
from coref_plugin.modules.gates import Gate
from coref_plugin.modules.linker import Linker
from coref_plugin.modules.loss import JointLoss
from coref_plugin.modules.memory import Eviction, Memory
from coref_plugin.modules.mentions import Mentions, Place
from coref_plugin.modules.passage import Passage
from coref_plugin.modules.running_loss import RunningLoss
from coref_plugin.modules.span_embedder import EncodedSegment, SpanEmbedder
from coref_plugin.modules.supervision import Supervision

RUNTIMES = ("torch", "int8", "bf16")


@Model.register("incremental_coref")
class IncrementalCoref(ArchivedModel, ScoredModel):
    """Reads a segment at a time, and links each mention to an entity in memory or to none.

    docs/model.md explains each key.
    """

    def __init__(
        self,
        vocab: Vocabulary,
        encoder: TransformerEncoder,
        detector: Lazy[MentionDetector],
        gate: Lazy[Gate],
        context: Lazy[Context] | None = None,
        span_embedder: Lazy[SpanEmbedder] = Lazy(SpanEmbedder),
        linker: Lazy[Linker] = Lazy(Linker),
        eviction: Lazy[Eviction] = Lazy(Eviction),
        loss: Lazy[JointLoss] = Lazy(JointLoss),
        max_span_width: int | None = 30,
        spans_per_word: float = 0.4,
        mention_threshold: float | None = 0.0,
        link_threshold: float = 0.0,
        name_bonus: float = 0.0,
        singletons: bool = True,
        gold_mentions: bool = False,
        gold_history: bool = False,
        passage_segments: int = 1,
        scoring: str | None = None,
        runtime: str = "torch",
        **kwargs: Any,
    ) -> None:
        super().__init__(vocab, **kwargs)
        self.encoder = encoder
        word_dim = encoder.get_output_dim()
        self.context = context.construct(input_dim=word_dim) if context else None
        word_dim = self.context.get_output_dim() if self.context else word_dim
        self.span_embedder = span_embedder.construct(input_dim=word_dim)
        span_dim = self.span_embedder.get_output_dim()
        self.detector = detector.construct(word_dim=word_dim, span_dim=span_dim)
        self.linker = linker.construct(span_dim=span_dim)
        self.gate = gate.construct(span_dim=span_dim)
        self.eviction = eviction.construct()
        self.loss = loss.construct()
        self.max_span_width = max_span_width
        self.link_threshold = link_threshold
        self.name_bonus = name_bonus
        self.singletons = singletons
        self.gold_mentions = gold_mentions
        self._spans_per_word = spans_per_word
        self._mention_threshold = mention_threshold
        self._gold_history = gold_history
        self._passage_segments = passage_segments
        self._scores = CorefScores(scoring or singletons)
        self.set_runtime(runtime)

    def forward(self, documents: list[Document]) -> dict[str, Any]:
        """`loss` in training; otherwise `predictions`, which are also scored."""
        if self.training:
            loss = RunningLoss(self.parameters())
            for document in documents:
                for part in self.passage_losses(document):
                    loss.add(part / len(documents))
            return {"loss": loss.total()}
        resolutions = resolve(self, documents, Options(), cached=self._runtime == "torch")
        return self._scored(documents, [resolution.document for resolution in resolutions])

    def resolve(
        self, documents: Iterable[Document], options: Options = Options()
    ) -> Iterator[Resolution]:
        """Lazily and in order. Nothing is written to the cache."""
        return resolve(self.eval(), documents, options)

    def stream(self, options: Options = Options()) -> Stream:
        return Stream(self.eval(), options)

    def passage_losses(self, document: Document) -> Iterator[Tensor]:
        """The loss of each passage. Memory carries over between them, but gradients do not."""
        supervision = Supervision(document.clusters)
        cursor, memory = Cursor(), None
        # Later passages meet a full memory, so they are shorter, to have no more pairs to score.
        sizes = chain([self._passage_segments], repeat(max(self._passage_segments // 3, 1)))
        batches = split_into(windows(document, self.encoder.segmenter), sizes)
        for _, is_last, batch in mark_ends(takewhile(bool, batches)):
            encoded = self.encode([window.segment for window in batch], cached=True)
            found = [self._learn_mentions(*pair, cursor) for pair in zip(batch, encoded)]
            mentions = reduce(add, (part for part, _ in found))
            loss = reduce(add, (part for _, part in found))
            if len(mentions):
                passage = self.passage(mentions, memory)
                joins, link_loss = self._learn_links(passage, mentions, supervision)
                loss = loss + link_loss
                if not is_last:
                    memory = self.eviction(passage.memory_after(joins), cursor.pieces)
            yield loss

    def encode(self, segments: Sequence[Segment], cached: bool) -> list[EncodedSegment]:
        pretrained = self.encoder(segments, cached)
        vectors = self.context(pretrained) if self.context else pretrained
        return [EncodedSegment.of(*parts) for parts in zip(segments, vectors)]

    def find_mentions(
        self, window: Window, encoded: EncodedSegment, cursor: Cursor, given: bool
    ) -> Mentions:
        """The window's mentions, in text order. Moves `cursor` past it."""
        if given and not self._joint:
            return self._describe(window, encoded, cursor, window.gold)
        spans, scores = self._score_spans(encoded)
        if given:
            # The link scores were learned beside s_m, and are too low without it. A given span is
            # a mention, though, so one that the detector doubts or cannot see scores 0.
            same = _codes(_table(window.gold, 2, spans.device))[:, None] == _codes(spans)
            return self._describe(
                window, encoded, cursor, window.gold, (same * scores.relu()).sum(1)
            )
        kept = self._prune(encoded, scores)
        return self._describe(window, encoded, cursor, spans[kept].tolist(), scores[kept])

    def passage(self, mentions: Mentions, memory: Memory | None, threshold: float = 0.0) -> Passage:
        offsets = (mentions.score if self._joint else torch.zeros_like(mentions.score)) - threshold
        return Passage(mentions, memory or Memory.empty(mentions), self.linker, self.gate, offsets)

    def set_runtime(self, runtime: str) -> None:
        """How the encoder runs in prediction: "torch" (fp32), "int8" (CPU) or "bf16"."""
        if runtime not in RUNTIMES:
            raise CorefError(f"no runtime is called {runtime!r}; there are: {', '.join(RUNTIMES)}")
        self._runtime = runtime
        self.encoder.runtime = Int8Runtime(self.encoder) if runtime == "int8" else None

    def precision(self) -> AbstractContextManager[Any]:
        if self._runtime != "bf16":
            return nullcontext()
        return torch.autocast(self.encoder.transformer.device.type, torch.bfloat16)

    @property
    def _joint(self) -> bool:
        """Without singletons nothing says which spans are mentions, and s_c = s_m + s_a decides."""
        return not (self.singletons or self.gold_mentions)

    def _score_spans(self, encoded: EncodedSegment) -> tuple[Tensor, Tensor]:
        spans = encoded.spans(self.max_span_width)
        return spans, self.detector(encoded, spans, self.span_embedder).float()

    def _prune(self, encoded: EncodedSegment, scores: Tensor) -> Tensor:
        limit = max(int(self._spans_per_word * len(encoded.vectors)), min(len(encoded.sentence), 8))
        return prune(scores, limit, self._mention_threshold)

    def _describe(
        self,
        window: Window,
        encoded: EncodedSegment,
        cursor: Cursor,
        spans: Sequence[Span],
        scores: Tensor | None = None,
    ) -> Mentions:
        words, device = window.segment.words, encoded.vectors.device
        keys = [spelling.keys(words, first, last) for first, last in spans]
        inside = _table(spans, 2, device).clamp(max=len(words) - 1)
        return Mentions(
            vector=self.span_embedder(encoded, inside).float(),
            score=torch.zeros(len(spans), device=device) if scores is None else scores,
            place=_table(cursor.advance(window, spans), len(Place._fields), device),
            keys=_table(keys, spelling.KEYS, device),
        )

    def _learn_mentions(
        self, window: Window, encoded: EncodedSegment, cursor: Cursor
    ) -> tuple[Mentions, Tensor]:
        if self.gold_mentions:
            no_loss = encoded.vectors.new_zeros(())
            return self._describe(window, encoded, cursor, window.gold), no_loss
        spans, scores = self._score_spans(encoded)
        is_gold = torch.isin(_codes(spans), _codes(_table(window.gold, 2, spans.device)))
        kept = self._prune(encoded, scores)
        if self._gold_history:
            kept = is_gold.index_fill(0, kept, True).nonzero().squeeze(1)
        mentions = self._describe(window, encoded, cursor, spans[kept].tolist(), scores[kept])
        return mentions, self.loss.mentions(scores, is_gold)

    def _learn_links(
        self, passage: Passage, mentions: Mentions, supervision: Supervision
    ) -> tuple[Tensor, Tensor]:
        place, slot_ids = Place.columns(mentions.place), passage.ids.tolist()
        spans = list(zip(place.first.tolist(), place.last.tolist(), strict=True))
        device = mentions.vector.device
        if self._gold_history:
            joins = torch.tensor(supervision.gold_joins(spans, slot_ids), device=device)
        else:
            self.linker.eval()  # the choices are those that prediction would make
            with torch.no_grad():
                joins, _ = passage.decide()
            self.linker.train(self.training)
        antecedents = supervision.antecedents(spans, slot_ids, joins.tolist()).to(device)
        counted = [supervision.is_gold(span) or not self.singletons for span in spans]
        loss = self.loss.links(passage.scores(joins), antecedents, torch.tensor(counted).to(device))
        return joins, loss


def _codes(spans: Tensor) -> Tensor:
    """One number for each span."""
    return (spans[:, 0] << 32) + spans[:, 1]


def _table(rows: Sequence[Sequence[int]], columns: int, device: torch.device) -> Tensor:
    return torch.tensor(rows, dtype=torch.long, device=device).view(len(rows), columns)
