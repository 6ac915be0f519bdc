"""A loaded model, as users call it. Nothing heavy is imported before `load` runs."""

import logging
import math
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from itertools import zip_longest
from typing import TYPE_CHECKING, Any

from coref_plugin._util.files import AnyPath
from coref_plugin.archive.unpacking import bundled, lasting_name
from coref_plugin.document import Document
from coref_plugin.errors import CorefError
from coref_plugin.inference.inputs import GivenCast, GivenMentions, Input, to_cast, to_document
from coref_plugin.inference.loading import DEFAULT_MODEL, DEFAULT_RUNTIME, load_model
from coref_plugin.inference.result import Result
from coref_plugin.inference.sharing import Origin, SharedModel
from coref_plugin.inference.stream import Stream
from coref_plugin.text.identification import other_language

if TYPE_CHECKING:
    from coref_plugin.models.stream import Options

logger = logging.getLogger(__name__)
_DOCUMENTS_IDENTIFIED = 100  # enough to notice a corpus in another language


def load(
    name_or_archive: AnyPath = DEFAULT_MODEL,
    *,
    runtime: str = DEFAULT_RUNTIME,
    device: str = "cpu",
    encoder_folder: AnyPath | None = None,
) -> "Resolver":
    """Load a bundled model by its name, an archive or a training run's folder.

    runtime: "auto" is "int8" on a CPU where the model allows it. "torch" is the exact fp32.
    device: "cpu", "cuda" or "cuda:N".
    encoder_folder: a copy of a slim archive's encoder, to use instead of the model hub's.
    """
    settings = name_or_archive, runtime, device, encoder_folder
    model = load_model(*settings)
    english_only = lasting_name(name_or_archive) in bundled() and model.language == "en"
    return Resolver(SharedModel(model, Origin.of(*settings)), english_only)


class Resolver:
    """Call it on one document, `pipe` many through it, or `stream` one in parts.

    singletons: keep entities that are mentioned once.
    threshold: the score that a link must beat. Above 0 links are fewer and surer; below, more.
    language: that of the text, such as "zh", or "auto" to identify it. By default, the model's.
    conventions: whose guidelines to follow: one of `conventions`, or else the model's default.
    find_speakers: read who speaks from raw text, such as turns that begin "Ana:".
    cast: the known entities, as names with their aliases, or the path of a file that lists them.
    mentions: link exactly these, instead of looking for mentions.

    It may be called from several threads, used after a fork, and pickled.
    """

    def __init__(self, shared: SharedModel, english_only: bool = False) -> None:
        self._shared = shared
        self._to_identify = _DOCUMENTS_IDENTIFIED if english_only else 0

    @property
    def _model(self) -> Any:
        return self._shared.model

    @property
    def conventions(self) -> tuple[str, ...]:
        """The guidelines that the model can follow. Empty if it knows just one set."""
        return tuple(self._model.conventions.names) if hasattr(self._model, "conventions") else ()

    def __call__(
        self,
        document: Input,
        *,
        mentions: GivenMentions | None = None,
        singletons: bool = False,
        threshold: float = 0.0,
        language: str | None = None,
        conventions: str | None = None,
        find_speakers: bool = True,
        cast: GivenCast | None = None,
    ) -> Result:
        options = self._options(singletons, threshold, mentions is not None, conventions, cast)
        language = self._language(language)
        read = to_document(document, language, mentions, find_speakers=find_speakers)
        (result,) = self._resolve([read], options, language)
        return result

    def pipe(
        self,
        documents: Iterable[Input],
        *,
        mentions: Iterable[GivenMentions] | None = None,
        given_mentions: bool = False,
        singletons: bool = False,
        threshold: float = 0.0,
        language: str | None = None,
        conventions: str | None = None,
        find_speakers: bool = True,
        cast: GivenCast | None = None,
    ) -> Iterator[Result]:
        """Results in input order, batched and lazy. `mentions` has one item for each document.

        With `given_mentions`, the mentions that the documents themselves mark are linked.
        A bad document raises its error once the results of all before it have been given.
        """
        if isinstance(documents, str | Mapping | Document):
            raise CorefError("pipe() takes many documents; for one, call the resolver itself")
        options = self._options(
            singletons, threshold, given_mentions or mentions is not None, conventions, cast
        )
        language = self._language(language)
        return self._resolve(
            _documents(documents, mentions, language, find_speakers), options, language
        )

    def stream(
        self,
        *,
        given_mentions: bool = False,
        singletons: bool = False,
        threshold: float = 0.0,
        language: str | None = None,
        conventions: str | None = None,
        find_speakers: bool = True,
        cast: GivenCast | None = None,
    ) -> Stream:
        """One document that arrives in parts. With `given_mentions`, each part brings its own."""
        options = self._options(singletons, threshold, given_mentions, conventions, cast)
        if not hasattr(self._model, "stream"):
            raise CorefError("a c2f model reads a document whole, so it has no stream")
        return Stream(self._shared, options, self._language(language), find_speakers)

    def _language(self, given: str | None) -> str:
        return given or getattr(self._model, "language", "en")

    def _options(
        self,
        singletons: bool,
        threshold: float,
        given_mentions: bool,
        conventions: str | None,
        cast: GivenCast | None,
    ) -> "Options":
        from coref_plugin.models.stream import Options

        if not math.isfinite(threshold):
            raise CorefError(f"the threshold must be a finite number, not {threshold}")
        if getattr(self._model, "gold_mentions", False) and not given_mentions:
            raise CorefError(
                "this model was trained on given mentions and cannot find any: give yours"
            )
        if conventions is not None and conventions not in self.conventions:
            offered = ", ".join(self.conventions)
            mend = f"choose {offered}" if offered else "it knows one set of guidelines"
            raise CorefError(f"this model has no conventions {conventions!r}: {mend}")
        options = Options(
            singletons=singletons,
            threshold=threshold,
            given_mentions=given_mentions,
            conventions=conventions,
            cast=to_cast(cast),
        )
        self._model.resolve([], options)  # it refuses what it cannot do
        return options

    def _resolve(
        self, documents: Iterable[Document], options: "Options", language: str
    ) -> Iterator[Result]:
        least = getattr(self._model, "replacement_threshold", 0.0)
        settings = language, bool(options.singletons), options.cast, least
        for found in self._shared.in_turns(
            partial(self._model.resolve, options=options), documents
        ):
            self._check_language(found.document)
            yield Result(found.document, found.confidences, *settings, found.detected, found.tagged)

    def _check_language(self, document: Document) -> None:
        if self._to_identify <= 0:
            return
        self._to_identify -= 1
        if code := other_language(document.words):
            self._to_identify = 0
            logger.warning(
                "this text seems not to be English (%s), and the model knows English alone. Use "
                "the model `multilingual`",
                code,
            )


def _documents(
    values: Iterable[Input],
    mentions: Iterable[GivenMentions] | None,
    language: str,
    find_speakers: bool,
) -> Iterator[Document]:
    absent: Any = object()
    pairs = zip_longest(values, () if mentions is None else mentions, fillvalue=absent)
    for position, (value, given) in enumerate(pairs):
        if mentions is not None and (value is absent or given is absent):
            raise CorefError("`mentions` must have one item for each document")
        try:
            document = to_document(
                value, language, None if given is absent else given, str(position), find_speakers
            )
        except CorefError as error:
            raise CorefError(f"document {position}: {error}") from None
        yield document
