"""The incremental model of Xia et al. (2020), as reformulated by Xia and Van Durme (2021)."""

from collections.abc import Iterable, Iterator, Mapping
from types import MappingProxyType
from typing import Any

from allennlp.common import Lazy
from allennlp.data import Vocabulary
from allennlp.models import Model

from coref_plugin.archive.model import ArchivedModel
from coref_plugin.document import Document
from coref_plugin.encoders.encoder import TransformerEncoder
from coref_plugin.encoders.int8 import Int8Runtime, gains_from_int8
from coref_plugin.errors import CorefError
from coref_plugin.models.losses import passage_losses
from coref_plugin.models.metric import CorefScores
from coref_plugin.models.scored import ScoredModel
from coref_plugin.models.stream import DocumentState, Options, Resolution, resolve
from coref_plugin.modules.context import Context
from coref_plugin.modules.conventions import Convention, Conventions
from coref_plugin.modules.detectors import MentionDetector
from coref_plugin.modules.entity_types import EntityTypes
from coref_plugin.modules.gates import Gate
from coref_plugin.modules.linker import Linker
from coref_plugin.modules.loss import JointLoss
from coref_plugin.modules.memory import Eviction
from coref_plugin.modules.network import Network
from coref_plugin.modules.running_loss import RunningLoss
from coref_plugin.modules.span_embedder import SpanEmbedder
from coref_plugin.modules.supervision import Annotation, mention_types

RUNTIMES = ("auto", "torch", "int8", "bf16")


@Model.register("incremental_coref")
class IncrementalCoref(ArchivedModel, ScoredModel, Network):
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
        runtime: str = "auto",
        conventions: Mapping[str, Convention] = MappingProxyType({}),
        default_conventions: str | None = None,
        entity_types: Lazy[EntityTypes] | None = None,
        narrative: bool = False,
        nested_repeats: bool = True,
        replacement_threshold: float = 0.0,
        language: str = "en",
        min_spans: int = 8,
        confidence_temperature: float = 1.0,
        **kwargs: Any,
    ) -> None:
        super().__init__(vocab, **kwargs)
        if confidence_temperature <= 0:
            raise CorefError(f"confidence_temperature is above 0, not {confidence_temperature}")
        self.encoder = encoder
        word_dim = encoder.get_output_dim()
        self.context = context.construct(input_dim=word_dim) if context else None
        word_dim = self.context.get_output_dim() if self.context else word_dim
        self.conventions = Conventions(word_dim, conventions or {}, default_conventions)
        self.span_embedder = span_embedder.construct(input_dim=word_dim)
        span_dim = self.span_embedder.get_output_dim()
        self.detector = detector.construct(word_dim=word_dim, span_dim=span_dim)
        self.linker = linker.construct(span_dim=span_dim)
        self.gate = gate.construct(span_dim=span_dim)
        self.entity_types = entity_types.construct(span_dim=span_dim) if entity_types else None
        self.eviction = eviction.construct()
        self.loss = loss.construct()
        self.max_span_width = max_span_width
        self.link_threshold = link_threshold
        self.name_bonus = name_bonus
        self.narrative = narrative
        self.nested_repeats = nested_repeats
        self.replacement_threshold = replacement_threshold
        self.confidence_temperature = confidence_temperature
        self.language = language
        self.singletons = singletons
        self.gold_mentions = gold_mentions
        self.spans_per_word = spans_per_word
        self.min_spans = min_spans
        self.mention_threshold = mention_threshold
        self.gold_history = gold_history
        self.passage_segments = passage_segments
        shown = self.conventions.settings(None).singletons
        self._scores = CorefScores(scoring or (singletons if shown is None else shown))
        self.configured_runtime = runtime
        # Training and its validation are exact unless the config says otherwise.
        self.set_runtime("torch" if runtime == "auto" else runtime)

    def forward(
        self, documents: list[Document], annotations: list[list[Annotation]] | None = None
    ) -> dict[str, Any]:
        """`loss` in training; otherwise `predictions`, which are also scored.

        `annotations` take the place of the documents' own clusters in training.
        """
        if self.training:
            loss = RunningLoss(self.parameters())
            annotations = annotations or [
                [Annotation(each.clusters, types=mention_types(each))] for each in documents
            ]
            for part in passage_losses(self, zip(documents, annotations, strict=True)):
                loss.add(part / len(documents))
            return {"loss": loss.total()}
        resolutions = resolve(self, documents, Options(), cached=self.runtime == "torch")
        return self._scored(documents, [resolution.document for resolution in resolutions])

    def resolve(
        self, documents: Iterable[Document], options: Options = Options(), cached: bool = False
    ) -> Iterator[Resolution]:
        """Lazily and in order. Only with `cached` is anything written to the cache."""
        return resolve(self.eval(), documents, options, cached)

    def stream(self, options: Options = Options()) -> DocumentState:
        return DocumentState(self.eval(), options)

    def train(self, mode: bool = True) -> "IncrementalCoref":
        if mode:  # an int8 copy of the weights would go stale
            self.set_runtime(self.runtime)
        return super().train(mode)

    def set_runtime(self, runtime: str) -> None:
        """How the encoder runs in prediction: "auto", "torch" (fp32), "int8" (CPU) or "bf16"."""
        if runtime not in RUNTIMES:
            raise CorefError(f"no runtime is called {runtime!r}; there are: {', '.join(RUNTIMES)}")
        if runtime == "auto":
            runtime = "int8" if gains_from_int8(self.encoder) else "torch"
        self.runtime = runtime
        self.encoder.runtime = Int8Runtime(self.encoder) if runtime == "int8" else None
        if self.context:
            self.context.use_int8(runtime == "int8")
