"""A `type` may be the path of any callable, which would let an archive's config run code."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from allennlp.common import Registrable

from coref_plugin.errors import CorefError

_only_registered = ContextVar("only_registered", default=False)
_stock = Registrable.resolve_class_name.__func__


@contextmanager
def only_registered_names() -> Iterator[None]:
    """Outside this block, AllenNLP resolves names as it always does."""
    token = _only_registered.set(True)
    try:
        yield
    finally:
        _only_registered.reset(token)


def _resolve_class_name(cls: Any, name: str) -> Any:
    if _only_registered.get() and name not in cls.list_available():
        raise CorefError(f"its config names {name!r}, which is no registered {cls.__name__}")
    return _stock(cls, name)


Registrable.resolve_class_name = classmethod(_resolve_class_name)
