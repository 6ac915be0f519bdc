"""Coreference resolution for text that is not OntoNotes: an AllenNLP plugin."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from coref_plugin.archive import hooks  # noqa: F401 (registers its patch)
from coref_plugin.document import Document
from coref_plugin.errors import CorefError

if TYPE_CHECKING:
    from coref_plugin.inference.resolver import Resolver, load
    from coref_plugin.inference.result import Cluster, Mention, Result
    from coref_plugin.inference.stream import Stream
    from coref_plugin.text.english.resolved_text import resolve_text

__all__ = [
    "Cluster",
    "CorefError",
    "Document",
    "Mention",
    "Resolver",
    "Result",
    "Stream",
    "load",
    "resolve_text",
]

# Every module of the package runs this one first, so the API is imported only when it is used.
_MODULES = {
    "Cluster": "inference.result",
    "Mention": "inference.result",
    "Resolver": "inference.resolver",
    "Result": "inference.result",
    "Stream": "inference.stream",
    "load": "inference.resolver",
    "resolve_text": "text.english.resolved_text",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
