"""A document for each row of a table, from the column that holds its text."""

import json
from collections.abc import Iterator
from itertools import count
from typing import Any

from more_itertools import chunked

from coref_plugin.document import Document
from coref_plugin.errors import CorefError
from coref_plugin.formats.files import matches
from coref_plugin.formats.json import jsonl
from coref_plugin.formats.request import Request
from coref_plugin.formats.source import Source
from coref_plugin.formats.tables import delimited
from coref_plugin.formats.tables.rows import (
    ROWS_AT_ONCE,
    Rows,
    TableOptions,
    find_column,
    no_column,
)
from coref_plugin.limits import check_unicode
from coref_plugin.text.tokenise import tokenise

DELIMITED = ("*.csv", "*.tsv", "*.tab")
PATTERNS = (*DELIMITED, "*.parquet", "*.pq", *jsonl.PATTERNS)
KINDS = ("table", "csv", "tsv", "parquet", "jsonl")
"""What `--from` may say of a table. Which of them it is shows in the file."""


def documents(request: Request) -> Iterator[Document]:
    if (options := request.table) is None:
        raise request.error(
            "name a table's column of text with --text-column, or a format with --from"
        )
    files = request.files(PATTERNS)
    request.warn_of_others("tables", PATTERNS)
    return request.each(files, lambda source: _parse(source, options))


def _parse(source: Source, options: TableOptions) -> Iterator[Document]:
    source.annotated = False
    positions, prefix = count(), f"{source.name}_" if source.root else ""
    columns: tuple[str, str | None] | None = None
    for rows in _read_rows(source, options.text_column):
        rows.text_column, rows.id_column = columns = columns or _columns(rows, options)
        texts = rows.values(rows.text_column)
        ids = [None] * len(texts) if rows.id_column is None else rows.values(rows.id_column)
        for line, text, id, position in zip(rows.lines, texts, ids, positions):
            rows.documents.append(None)
            with source.one_document(line, "" if line else f"row {position + 1}: "):
                name = _as_text(id, rows.id_column) or f"{prefix}{position}"
                rows.documents[-1] = name, _as_text(text, rows.text_column)
        if options.on_rows:
            options.on_rows(rows)
        for line, found in zip(rows.lines, rows.documents):
            if found:
                with source.one_document(line, f"{found[0]}: "):
                    yield tokenise(
                        found[1],
                        id=found[0],
                        language=source.language,
                        find_speakers=source.find_speakers,
                    )


def _columns(rows: Rows, options: TableOptions) -> tuple[str, str | None]:
    """Those of the text and of the id, as the table spells them."""
    text, id = (
        find_column(name, rows.columns) for name in (options.text_column, options.id_column or "id")
    )
    if text is None:
        raise no_column(options.text_column, rows.columns)
    if id is None and options.id_column:
        raise no_column(options.id_column, rows.columns)
    return text, id


def _as_text(value: Any, column: str | None) -> str:
    if isinstance(value, list | dict):
        raise CorefError(f"{column!r} must hold a text, and not a list or an object")
    # Data frames write an empty cell as NaN, which is unequal to itself.
    return "" if value is None or value != value else str(value)


def _read_rows(source: Source, text_column: str) -> Iterator[Rows]:
    with open(source.path, "rb") as file:
        is_parquet = file.read(4) == b"PAR1"
    if is_parquet or matches(source.path, ["*.parquet", "*.pq"]):
        from coref_plugin.formats.tables import arrow

        return arrow.read_rows(source)
    first = next((text.strip() for _, text in source.lines("replace") if text.strip()), "")
    if matches(source.path, DELIMITED) or not first.startswith(("{", "[")):
        return delimited.read_rows(source, text_column) if first else iter([])
    return _json_rows(source)


def _json_rows(source: Source) -> Iterator[Rows]:
    for run in chunked(_objects(source), ROWS_AT_ONCE):
        columns = list(dict.fromkeys(key for _, row in run for key in row))
        yield Rows(columns, [row for _, row in run], [line for line, _ in run])


def _objects(source: Source) -> Iterator[tuple[int, dict[str, Any]]]:
    for _, line, value in jsonl.values(source):
        with source.one_document(line):
            if not isinstance(value, dict):
                raise CorefError("expected a JSON object")
            check_unicode(json.dumps(value, ensure_ascii=False))
            yield line, value
