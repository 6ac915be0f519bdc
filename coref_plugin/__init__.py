"""Coreference resolution for text that is not OntoNotes: an AllenNLP plugin."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from coref_plugin.document import Document
from coref_plugin.errors import CorefError

if TYPE_CHECKING:
    from coref_plugin.api.resolved_text import resolve_text
    from coref_plugin.api.resolver import Resolver, load
    from coref_plugin.api.result import Cluster, Mention, Result
    from coref_plugin.api.stream import Stream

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
    "Cluster": "result",
    "Mention": "result",
    "Resolver": "resolver",
    "Result": "result",
    "Stream": "stream",
    "load": "resolver",
    "resolve_text": "resolved_text",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.api.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
