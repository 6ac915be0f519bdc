"""Coreference resolution for text that is not OntoNotes: an AllenNLP plugin."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

# These two register their patches to AllenNLP, before the start-up hook needs them.
from coref_plugin.archive import hooks  # noqa: F401
from coref_plugin.cli import allennlp_errors  # noqa: F401
from coref_plugin.document import Document
from coref_plugin.errors import CorefError

if TYPE_CHECKING:
    from coref_plugin.inference.corpus.files import predict_files
    from coref_plugin.inference.entities import Cluster, Mention, Quotation
    from coref_plugin.inference.resolver import Resolver, load
    from coref_plugin.inference.result import Result
    from coref_plugin.inference.stream import Stream
    from coref_plugin.text.english.resolved_text import Edit, resolve_text
    from coref_plugin.training.adapt.rounds import Adaptation, adapt

__all__ = [
    "Adaptation",
    "Cluster",
    "CorefError",
    "Document",
    "Edit",
    "Mention",
    "Quotation",
    "Resolver",
    "Result",
    "Stream",
    "adapt",
    "load",
    "predict_files",
    "resolve_text",
]

# Every module of the package runs this one first, so the API is imported only when it is used.
_MODULES = {
    "Adaptation": "training.adapt.rounds",
    "Cluster": "inference.entities",
    "Edit": "text.english.resolved_text",
    "Mention": "inference.entities",
    "Quotation": "inference.entities",
    "Resolver": "inference.resolver",
    "Result": "inference.result",
    "Stream": "inference.stream",
    "adapt": "training.adapt.rounds",
    "load": "inference.resolver",
    "predict_files": "inference.corpus.files",
    "resolve_text": "text.english.resolved_text",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
