"""A loaded model, as users call it. Nothing heavy is imported before `load` runs."""

import math
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import zip_longest
from typing import TYPE_CHECKING, Any

from coref_plugin.document import Document
from coref_plugin.errors import CorefError
from coref_plugin.inference.inputs import Input, Mentions, to_document
from coref_plugin.inference.result import Result
from coref_plugin.inference.stream import Stream

if TYPE_CHECKING:
    from coref_plugin.models.incremental_coref import IncrementalCoref
    from coref_plugin.models.stream import Options, Resolution

DEFAULT_MODEL = "general"
DEFAULT_RUNTIME = "torch"
RUNTIMES = ("torch", "int8")


def load(
    name_or_archive: str | os.PathLike[str] = DEFAULT_MODEL,
    *,
    runtime: str = DEFAULT_RUNTIME,
    device: str = "cpu",
    encoder_folder: str | os.PathLike[str] | None = None,
) -> "Resolver":
    """Load a bundled model ("general" or "literature"), an archive or a training run's folder.

    runtime: "int8" is the faster path for CPUs.
    device: "cpu", "cuda" or "cuda:N".
    encoder_folder: a copy of a slim archive's encoder, to use instead of the model hub's.
    """
    return Resolver(load_model(name_or_archive, runtime, device, encoder_folder))


def load_model(
    name_or_archive: str | os.PathLike[str],
    runtime: str,
    device: str,
    encoder_folder: str | os.PathLike[str] | None,
) -> "IncrementalCoref":
    from coref_plugin.archive.contents import locate

    locate(name_or_archive)  # before the slow imports
    if runtime not in RUNTIMES:
        raise CorefError(f"there is no runtime {runtime!r}; choose {' or '.join(RUNTIMES)}")
    if runtime == "int8" and device != "cpu":
        raise CorefError("the int8 runtime runs on the CPU only")
    gpu = cuda_device(device)

    from coref_plugin.archive import loading
    from coref_plugin.models.incremental_coref import IncrementalCoref

    model = loading.load(name_or_archive, encoder_folder=encoder_folder, cuda_device=gpu).model
    if not isinstance(model, IncrementalCoref):
        raise CorefError(
            f"{name_or_archive} does not hold an incremental_coref model: use `allennlp predict`"
        )
    model.set_runtime(runtime)
    return model


def cuda_device(device: str) -> int:
    """AllenNLP's number for a device: -1 is the CPU."""
    if device == "cpu":
        return -1
    if not (found := re.fullmatch(r"cuda(?::(\d+))?", str(device))):
        raise CorefError(f"there is no device {device!r}; choose cpu, cuda or cuda:N")
    import torch

    number, count = int(found[1] or 0), torch.cuda.device_count()
    if number >= count:
        raise CorefError(f"the device {device} was asked for, but torch finds {count} GPUs")
    return number


class Resolver:
    """Call it on one document, `pipe` many through it, or `stream` one in parts.

    singletons: keep entities that are mentioned once.
    threshold: the score that a link must beat. Above 0 links are fewer and surer; below, more.
    language: the tokeniser for raw text, such as "zh" or "ar".
    mentions: link exactly these, instead of looking for mentions.
    """

    def __init__(self, model: "IncrementalCoref") -> None:
        self._model = model

    def __call__(
        self,
        document: Input,
        *,
        mentions: Mentions | None = None,
        singletons: bool = False,
        threshold: float = 0.0,
        language: str = "en",
    ) -> Result:
        options = self.options(singletons, threshold, mentions is not None)
        (result,) = self._resolve([to_document(document, language, mentions)], options, language)
        return result

    def pipe(
        self,
        documents: Iterable[Input],
        *,
        mentions: Iterable[Mentions] | None = None,
        singletons: bool = False,
        threshold: float = 0.0,
        language: str = "en",
    ) -> Iterator[Result]:
        """Results in input order, batched and lazy. `mentions` has one item for each document."""
        if isinstance(documents, str | Mapping | Document):
            raise CorefError("pipe() takes many documents; for one, call the resolver itself")
        options = self.options(singletons, threshold, mentions is not None)
        return self._resolve(_documents(documents, mentions, language), options, language)

    def stream(
        self,
        *,
        given_mentions: bool = False,
        singletons: bool = False,
        threshold: float = 0.0,
        language: str = "en",
    ) -> Stream:
        """One document that arrives in parts. With `given_mentions`, each part brings its own."""
        options = self.options(singletons, threshold, given_mentions)
        return Stream(self._model.stream(options), options, language)

    def options(self, singletons: bool, threshold: float, given_mentions: bool) -> "Options":
        """Internal: a call's options, checked against the model."""
        from coref_plugin.models.stream import Options

        if not math.isfinite(threshold):
            raise CorefError(f"the threshold must be a finite number, not {threshold}")
        if self._model.gold_mentions and not given_mentions:
            raise CorefError(
                "this model was trained on given mentions and cannot find any: give yours"
            )
        return Options(singletons=singletons, threshold=threshold, given_mentions=given_mentions)

    def resolve(self, documents: Iterable[Document], options: "Options") -> "Iterator[Resolution]":
        """Internal: the model's batch call, which `pipe` and `coref predict` share."""
        return self._model.resolve(documents, options)

    def _resolve(
        self, documents: Iterable[Document], options: "Options", language: str
    ) -> Iterator[Result]:
        for found in self.resolve(documents, options):
            yield Result(found.document, found.confidences, language, bool(options.singletons))


def _documents(
    values: Iterable[Input], mentions: Iterable[Mentions] | None, language: str
) -> Iterator[Document]:
    absent: Any = object()
    pairs = zip_longest(values, () if mentions is None else mentions, fillvalue=absent)
    for position, (value, given) in enumerate(pairs):
        if mentions is not None and (value is absent or given is absent):
            raise CorefError("`mentions` must have one item for each document")
        try:
            document = to_document(
                value, language, None if given is absent else given, str(position)
            )
        except CorefError as error:
            raise CorefError(f"document {position}: {error}") from None
        yield document
