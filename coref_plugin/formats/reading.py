"""The one reader: paths to Documents."""

import logging
import os
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from coref_plugin._util.files import STANDARD, AnyPath, is_stream, same_file
from coref_plugin.document import Document
from coref_plugin.errors import CorefError, FormatError, OverwriteError
from coref_plugin.formats.files import walk
from coref_plugin.formats.guess import guess, of_file
from coref_plugin.formats.packed import is_packed, unpacked
from coref_plugin.formats.request import SPLIT_NAMES, Request, locate
from coref_plugin.formats.source import OnBad, Source, skipping
from coref_plugin.formats.standoff.inception import PROJECT_FOLDERS
from coref_plugin.formats.table import FORMATS, Format, named
from coref_plugin.formats.tables.reading import KINDS
from coref_plugin.formats.tables.rows import Rows, TableOptions

logger = logging.getLogger("coref_plugin.formats")


def read(
    path: AnyPath | Sequence[AnyPath],
    format: str | None = None,
    *,
    encoding: str | None = None,
    fold: int = 0,
    language: str | None = None,
    relations: Iterable[str] = (),
    merge: bool = False,
    skip_bad: bool | OnBad = False,
    with_text: bool = False,
    output: AnyPath | None = None,
    exclude: AnyPath | None = None,
    find_speakers: bool = True,
    predicted: bool = False,
    text_column: str | None = None,
    id_column: str | None = None,
    on_rows: Callable[[Rows], None] | None = None,
) -> Iterator[Document]:
    """The documents of files, folders, zips or `-`, one at a time. `PATH#dev` reads one split.

    format: guessed if none is given.
    encoding: UTF-8, unless a corpus has its own.
    language: the tokeniser for raw text, or one language of a corpus that has several.
    relations: those of an annotation tool's relations that mean coreference.
    merge: join the clusters that share a span, instead of keeping the span twice.
    skip_bad: go on past a bad document, with a warning; or call this function with its error.
    with_text: the text is what counts. In a folder of `jsonl`, read the raw texts too.
    output: a file that the caller will write. It is an error to find it in the input.
    exclude: a file to pass over in a folder.
    find_speakers: read speakers from raw text, as in "Name:" turns.
    predicted: where a tool's output has gold and predicted clusters, read the second.
    text_column, id_column: read a table, and take each row for a document.
    on_rows: call this with each run of a table's rows, before their documents are given.
    """
    paths = [path] if isinstance(path, str | os.PathLike) else list(path)
    chosen = _chosen(format, text_column, id_column)
    options = Request(
        Path(),
        fold=fold,
        encoding=encoding,
        language=language,
        relations=tuple(relations),
        merge=merge,
        on_bad=warn_of_skipped if skip_bad is True else skip_bad or None,
        output=output,
        exclude=exclude,
        one_of_many=len(paths) > 1,
        find_speakers=find_speakers,
        predicted=predicted,
        needs_annotation=not with_text,
        table=TableOptions(text_column, id_column, on_rows) if text_column else None,
    )
    inputs = []  # a wrong path is reported now, and not after the paths before it have been read
    for each in paths:
        if is_stream(each):
            inputs.append(_guarded(options, _of_stream(each, options, chosen)))
            continue
        root, split = locate(each)
        request = replace(options, path=root, split=split)
        if output and same_file(root, output):
            raise OverwriteError(root)
        reader = _of_packed if is_packed(root) else _of_path
        with skipping(request.on_bad):
            inputs.append(_guarded(request, reader(request, chosen, with_text)))
    return chain.from_iterable(inputs)


def format_of(path: AnyPath, format: str | None = None, **options: Any) -> str | None:
    """The format that `read` takes a path for, given the same arguments. None for a stream."""
    if (chosen := _chosen(format, options.get("text_column"), None)) or is_stream(path):
        return chosen.name if chosen else None
    request = Request(*locate(path), encoding=options.get("encoding"))
    with _inside(request) if is_packed(request.path) else nullcontext(request) as request:
        return guess(request).name


def _chosen(format: str | None, text_column: str | None, id_column: str | None) -> Format | None:
    if id_column and not text_column:
        raise CorefError("--id-column goes with --text-column")
    if text_column and format and format.lower() not in KINDS:
        raise CorefError(f"--text-column is for CSV, TSV, Parquet and JSON lines, not for {format}")
    if text_column or (format and format.lower() in KINDS and format.lower() not in FORMATS):
        return FORMATS["table"]
    return named(format) if format else None


def warn_of_skipped(error: CorefError) -> None:
    logger.warning("skipped: %s", error)


def _guarded(request: Request, documents: Iterator[Document]) -> Iterator[Document]:
    with skipping(request.on_bad):
        yield from documents


def _of_path(request: Request, chosen: Format | None, with_text: bool) -> Iterator[Document]:
    format = chosen or guess(request)
    if format.documents:
        return format.documents(request)
    assert format.parse
    mixed = [each for each in FORMATS.values() if each.raw] + [FORMATS["jsonl"]] * with_text
    together = mixed if request.path.is_dir() and format in mixed and not chosen else [format]
    patterns = [pattern for each in together for pattern in each.patterns]
    files = request.files(patterns)
    request.warn_of_others(format.name, patterns, format.companion)

    def parse(source: Source) -> Iterable[Document]:
        own = of_file(request, source.path) if together is mixed else format
        if own is None or own.parse is None:
            raise source.error(None, "cannot tell this file's format; name it with --from")
        source.annotated = not own.raw
        return own.parse(source)

    return request.each(files, parse)


def _of_packed(request: Request, chosen: Format | None, with_text: bool) -> Iterator[Document]:
    with _inside(request) as inner:
        yield from _of_path(inner, chosen, with_text)


@contextmanager
def _inside(request: Request) -> Iterator[Request]:
    """The request for what a zip holds, without the one folder that may be wrapped around it."""
    with unpacked(request.path) as folder:
        inner = replace(request, path=folder, unpacked=(folder, request.path))
        tops = {file.relative_to(folder).parts[0] for file in walk(folder)}
        if len(tops) == 1 and tops.isdisjoint([*SPLIT_NAMES, *PROJECT_FOLDERS]):
            inner = replace(inner, path=folder / tops.pop())
        try:
            yield inner
        except FormatError as error:
            error.path = inner.shown(Path(error.path))
            raise


def _of_stream(path: AnyPath, options: Request, chosen: Format | None) -> Iterator[Document]:
    """A pipe is copied to a file first, as guessing its format would use it up."""
    with TemporaryDirectory() as folder:
        copy = Path(folder, "stdin" + Path(path).suffix)
        stream = nullcontext(sys.stdin.buffer) if os.fspath(path) == STANDARD else open(path, "rb")
        with stream as source, copy.open("wb") as file:
            shutil.copyfileobj(source, file)
        request = replace(options, path=copy, stream_name="stdin", one_of_many=False)
        yield from _of_path(request, chosen, with_text=False)
