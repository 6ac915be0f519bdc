"""All that a corpus job's predictions depend on besides its input."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from coref_plugin._util.files import AnyPath
from coref_plugin._util.garbage import not_collected
from coref_plugin._util.progress import quiet_libraries
from coref_plugin.archive.unpacking import stamp
from coref_plugin.document import Document
from coref_plugin.inference.resolver import Resolver, load
from coref_plugin.inference.result import Result
from coref_plugin.text.english.resolved_text import require_english


@dataclass(frozen=True)
class Prediction:
    """Call it on documents. It loads the model at its first call, so it can be sent to a worker."""

    model: AnyPath
    runtime: str
    device: str
    encoder_folder: AnyPath | None
    options: dict[str, Any]
    """Those of `Resolver.pipe`."""
    for_resolved_text: bool
    min_confidence: float | None
    quiet: bool

    def __call__(self, documents: list[Document]) -> Iterator[Document]:
        results = self._resolver.pipe(documents, **self.options)
        if self.for_resolved_text:
            return map(self._sure, results)
        return (result.document for result in results)

    def identity(self) -> str:
        own = self.runtime, self.options, self.for_resolved_text, self.min_confidence
        return repr((stamp(self.model), *own))

    def _sure(self, result: Result) -> Document:
        require_english(result.language)
        return result._without_unsure_links(self.min_confidence)

    @cached_property
    def _resolver(self) -> Resolver:
        with not_collected(), quiet_libraries(self.quiet):
            return load(
                self.model,
                runtime=self.runtime,
                device=self.device,
                encoder_folder=self.encoder_folder,
            )
