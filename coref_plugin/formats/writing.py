"""The one writer: Documents to a file."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from coref_plugin._util.change_counts import Changes
from coref_plugin._util.files import AnyPath, atomic_write
from coref_plugin.document import Document
from coref_plugin.errors import CorefError
from coref_plugin.formats.files import matches
from coref_plugin.formats.reading import read
from coref_plugin.formats.table import FORMATS, WRITABLE, named


def write(documents: Iterable[Document], path: AnyPath, format: str | None = None) -> None:
    """Write one file, or `-`, in the format that its suffix names if none is given.

    Whatever the format cannot express is counted in a warning.
    """
    if not (name := format or by_suffix(path)):
        raise CorefError(
            f"{path}: cannot tell what to write; end the name in .conll, .conllu or .jsonl"
        )
    dump, changes = named(name, to_write=True).dump, Changes()
    assert dump
    with atomic_write(path) as file:
        dump(documents, file, changes)
    changes.warn(path)


def by_suffix(path: AnyPath) -> str | None:
    return next((name for name in WRITABLE if matches(Path(path), FORMATS[name].patterns)), None)


def convert(
    path: AnyPath | Sequence[AnyPath], output: AnyPath, to: str | None = None, **options: Any
) -> None:
    """What `coref convert` does. `options` are those of `read`."""
    write(read(path, output=output, **options), output, to)
