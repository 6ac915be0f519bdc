"""A document that grows: the model reads each part once and remembers only its entities."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate, chain
from typing import TYPE_CHECKING

from coref_plugin.document import CharSpan, Document, Span
from coref_plugin.errors import CorefError
from coref_plugin.inference.entities import Cluster, cluster_of
from coref_plugin.inference.inputs import GivenMentions, Input, to_document
from coref_plugin.inference.result import Result
from coref_plugin.inference.sharing import SharedModel
from coref_plugin.modules.findings import Entity
from coref_plugin.text.english.cast import Cast
from coref_plugin.text.spans import with_text

if TYPE_CHECKING:
    from coref_plugin.models.stream import DocumentState, Options


class Stream:
    """Made by `Resolver.stream`. Offsets refer to the parts joined with nothing between them."""

    def __init__(
        self, shared: SharedModel, options: "Options", language: str, find_speakers: bool
    ) -> None:
        self._find_speakers = find_speakers
        self._shared = shared
        self._state = shared.model.stream(options)
        self._options = options
        self._language = language
        self._fed = _Fed()

    def feed(
        self, part: Input, *, speaker: str = "", mentions: GivenMentions | None = None
    ) -> None:
        """Read the next chapter or turn. `mentions` count from the start of this part."""
        if (mentions is not None) != bool(self._options.given_mentions):
            raise CorefError("stream(given_mentions=True) and feed(mentions=...) go together")
        document = to_document(
            part, self._language, mentions, find_speakers=self._find_speakers and not speaker
        )
        if self._fed.parts and (document.text is None) != (self._fed.parts[0].text is None):
            raise CorefError("a stream takes either texts or words, not both")
        if speaker:
            speakers = [speaker] * len(document.words)
            document = replace(document, speakers=speakers, addressees=None, speaker_labels=None)
        with self._shared.turn():
            self._state.feed(document)
        self._fed.add(document)

    def result(self) -> Result:
        """The clusters of all that was fed so far. It reuses what earlier results built."""
        least = self._shared.model.replacement_threshold
        settings = self._language, bool(self._options.singletons), self._options.cast, least
        return _SoFar(self._fed, self._state, *settings)


@dataclass
class _Fed:
    """The parts, and what results have made of them. It only grows, so all results share it."""

    parts: list[Document] = field(default_factory=list)
    text: str = ""
    offsets: list[CharSpan] = field(default_factory=list)
    clusters: dict[Span, tuple[Entity, Cluster]] = field(default_factory=dict)
    """The latest form of each, by its first mention."""

    def add(self, part: Document) -> None:
        spaced = with_text(part)
        self.text += " " * bool(part.text is None and self.offsets and spaced.offsets)
        shift = len(self.text)
        self.offsets += [(start + shift, end + shift) for start, end in spaced.offsets or []]
        self.text += spaced.text or ""
        self.parts.append(part)


class _SoFar(Result):
    """A view of the start of `_Fed`, built on demand."""

    def __init__(
        self,
        fed: _Fed,
        state: "DocumentState",
        language: str,
        singletons: bool,
        cast: Cast | None,
        min_confidence: float,
    ) -> None:
        self._fed, self._found = fed, state.so_far()
        self._confidences = state.confidences
        self._detected, self._tagged = state.detected, state.tagged
        self._language_setting, self._singletons = language, singletons
        self._cast, self._min_confidence = cast, min_confidence
        self._parts, self._words = len(fed.parts), len(fed.offsets)
        self._characters = len(fed.text)

    @cached_property
    def text(self) -> str:
        return self._fed.text[: self._characters]

    @cached_property
    def document(self) -> Document:  # type: ignore[override]
        parts = self._fed.parts[: self._parts]
        whole = self._found.of(Document("", [each for part in parts for each in part.sentences]))
        for name in "speakers", "addressees":
            if any(getattr(part, name) for part in parts):
                each = (getattr(part, name) or [""] * len(part.words) for part in parts)
                setattr(whole, name, list(chain.from_iterable(each)))
        starts = accumulate((len(part.words) for part in parts), initial=0)
        whole.speaker_labels = [
            (first + start, last + start, name)
            for part, start in zip(parts, starts)
            for first, last, name in part.speaker_labels or []
        ] or None
        if parts and parts[0].text is not None:
            whole.text, whole.offsets = self.text, self._fed.offsets[: self._words]
        return whole

    @cached_property
    def clusters(self) -> list[Cluster]:
        return list(map(self._cluster, sorted(self._found.shown)))

    def _cluster(self, entity: Entity) -> Cluster:
        fed, (spans, type) = self._fed, entity
        source, known = fed.clusters.get(spans[0], (entity, None))
        if known is None or known._language != self.language:  # more text may change the guess
            known = None
        elif source is entity:
            return known
        elif spans[: len(source.spans)] != source.spans:  # from a later result, or merged since
            known = None
        done = len(known) if known else 0
        settings = self._confidences, type, self._cast, self.language
        known = cluster_of(spans[done:], fed.text, fed.offsets, *settings, known)
        fed.clusters[spans[0]] = entity, known
        return known
