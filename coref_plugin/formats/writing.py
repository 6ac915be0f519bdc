"""The one writer: Documents to a file, or to a folder."""

import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from coref_plugin._util.change_counts import Changes
from coref_plugin._util.files import AnyPath, atomic_write, is_stream
from coref_plugin.document import Document
from coref_plugin.errors import CorefError
from coref_plugin.formats.files import matches
from coref_plugin.formats.folders import write_config, write_folder, write_one
from coref_plugin.formats.packed import PATTERNS as PACKED
from coref_plugin.formats.reading import read, warn_of_skipped
from coref_plugin.formats.table import FORMATS, WRITABLE, named


def write(documents: Iterable[Document], path: AnyPath, format: str | None = None) -> None:
    """Write one file, or `-`, in the format that its suffix names if none is given.

    `brat` and `webanno` have files for each document, so their path is a folder. Whatever the
    format cannot express is counted in a warning.
    """
    if not (name := format or by_suffix(path)):
        raise CorefError(
            f"{path}: cannot tell what to write; end the name in .conll, .conllu or .jsonl, "
            "or name the format with --to"
        )
    if matches(Path(path), PACKED):
        raise CorefError(f"{path}: zip and tar files are only read; name a file or a folder")
    chosen, changes, folder = named(name, to_write=True), Changes(), Path(path).parent
    if writes_folder(path, name):
        write_folder(documents, folder := Path(path), chosen, changes)
    elif chosen.dump:
        with atomic_write(path) as file:
            chosen.dump(documents, file, changes)
    else:
        write_one(documents, Path(path), chosen, changes)
    if not is_stream(path):
        write_config(folder, chosen, changes)
    changes.warn(path)


def by_suffix(path: AnyPath) -> str | None:
    return next((name for name in WRITABLE if matches(Path(path), FORMATS[name].patterns)), None)


def writes_folder(path: AnyPath, format: str) -> bool:
    """Whether `write` takes the path for a folder, and not for one document's file."""
    row = named(format, to_write=True)
    if row.files is None or is_stream(path):
        return False
    is_folder = Path(path).is_dir() or os.fspath(path).endswith("/")
    return is_folder or not matches(Path(path), row.patterns)


def convert(
    path: AnyPath | Sequence[AnyPath], output: AnyPath, to: str | None = None, **options: Any
) -> None:
    """What `coref convert` does. `options` are those of `read`, but `predicted` is on."""
    skipped: list[CorefError] = []

    def skip(error: CorefError) -> None:
        skipped.append(error)
        warn_of_skipped(error)

    if options.get("skip_bad") is True:
        options["skip_bad"] = skip
    documents = read(path, output=output, **{"predicted": True, **options})

    def unless_all_are_skipped() -> Iterator[Document]:
        document = None
        for document in documents:
            yield document
        if skipped and document is None:
            raise CorefError(f"every document was skipped, so {output} was not written")

    write(unless_all_are_skipped(), output, to)
