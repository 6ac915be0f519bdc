"""A table written again, with what was found in each row's text as one more column."""

import csv
import json
import pickle
import re
import weakref
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any, TextIO

from more_itertools import peekable

from coref_plugin._util.change_counts import Changes
from coref_plugin._util.files import AnyPath, atomic_path, atomic_write, is_stream
from coref_plugin.document import Document
from coref_plugin.errors import CorefError
from coref_plugin.formats.json.jsonl import to_json
from coref_plugin.formats.tables.rows import Rows

SUFFIXES = {".csv": "csv", ".tsv": "tsv", ".parquet": "parquet", ".pq": "parquet"}
FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
NUMBER = re.compile(r"[+-]?\d+([.,]\d+)?")

Run = tuple[Rows, list[Document | None]]
"""Rows, and the document of each that was not skipped."""


def safe_cell(value: Any, changes: Changes) -> str:
    """A spreadsheet takes the cell for text, and never for a formula."""
    if not isinstance(value, str):
        return "" if value is None else json.dumps(value, ensure_ascii=False)
    if FORMULA.match(value) and not NUMBER.fullmatch(value):
        changes["cells given a leading ', so that they are no formulas"] += 1
        return f"'{value}"
    return value


class TableWriter:
    """Give `keep` to the reader as `on_rows`. The rows wait on disk until their documents come.

    The new column holds each document's `char_clusters`, or what `resolve` makes of it.
    """

    def __init__(self, format: str, resolve: Callable[[Document], str] | None = None) -> None:
        self.format = format
        self.resolve = resolve
        self.columns: dict[str, None] = {}
        self.changes = Changes()
        self._file = TemporaryFile()
        weakref.finalize(self, self._file.close)

    def keep(self, rows: Rows) -> None:
        self.columns |= dict.fromkeys(rows.columns)
        self._file.seek(0, 2)
        pickle.dump(rows, self._file)

    def write(self, documents: Iterable[Document], path: AnyPath) -> None:
        runs = self._runs(documents)
        if self.format == "parquet":
            self._parquet(runs, path)
        else:
            with atomic_write(path) as file:
                (self._jsonl if self.format == "jsonl" else self._delimited)(runs, file)
        self.changes.warn(path)

    def _kept(self, before_each: Callable[[], Any] = lambda: None) -> Iterator[Rows]:
        position = 0
        while True:
            before_each()
            if self._file.seek(0, 2) == position:
                return
            self._file.seek(position)
            rows = pickle.load(self._file)  # of this process's own writing, in a nameless file
            position = self._file.tell()
            yield rows

    def _runs(self, documents: Iterable[Document]) -> Iterator[Run]:
        waiting = peekable(documents)

        def taken(row: tuple[str, str] | None) -> Document | None:
            document = waiting.peek(None)
            return next(waiting) if document and row == (document.id, document.text) else None

        # Where the work is done as it is written, asking for a document makes the reader go on.
        for rows in self._kept(lambda: waiting.peek(None)):
            yield rows, [taken(row) for row in rows.documents]

    def _result(self, document: Document | None) -> Any:
        if document is None:
            return None
        return self.resolve(document) if self.resolve else document.char_clusters or []

    def _free(self, name: str, taken: Iterable[str]) -> str:
        """A column of the user's keeps its name, and ours gives way."""
        free = name
        while free in taken:
            free = f"coref_{free}"
        if free != name:
            self.changes[f"columns named {free!r}, as the input has {name!r}"] = 1
        return free

    @property
    def _name(self) -> str:
        return "resolved_text" if self.resolve else "char_clusters"

    def _jsonl(self, runs: Iterable[Run], file: TextIO) -> None:
        """Each line is one of the `jsonl` format too, unless it holds resolved text."""
        for rows, documents in runs:
            roles = {"id": rows.id_column, "text": rows.text_column}
            same = {key for key, column in roles.items() if key == column}
            for row, document in zip(rows.records(), documents):
                ours = {self._name: self._result(document)}
                if document and not self.resolve:
                    ours = to_json(document)
                added = {
                    self._free(k, row): v for k, v in ours.items() if k not in same or k not in row
                }
                file.write(json.dumps(row | added, ensure_ascii=False) + "\n")

    def _delimited(self, runs: Iterable[Run], file: TextIO) -> None:
        writer = csv.writer(file, delimiter="\t" if self.format == "tsv" else ",")
        columns = None
        for rows, documents in runs:
            cell = (lambda value: value or "") if rows.from_spreadsheet else self._cell
            if columns is None:
                columns = list(self.columns)
                writer.writerow([*map(cell, columns), self._free(self._name, columns)])
            if late := [column for column in rows.columns if column not in columns]:
                raise CorefError(
                    f"the column {late[0]!r} first appears after the header was written; "
                    "write to a file with -o, or write jsonl"
                )
            for row, document in zip(rows.records(), documents):
                writer.writerow(
                    [*map(cell, map(row.get, columns)), self._cell(self._result(document))]
                )

    def _cell(self, value: Any) -> str:
        return safe_cell(value, self.changes)

    def _parquet(self, runs: Iterable[Run], path: AnyPath) -> None:
        from coref_plugin.formats.tables import arrow

        assert not is_stream(path)  # so all rows have been kept by now
        schema = arrow.schema_of(self._kept())
        name = self._free(self._name, schema.names)
        added = arrow.pa.field(name, arrow.TEXT if self.resolve else arrow.CLUSTERS)
        results = ((rows, list(map(self._result, documents))) for rows, documents in runs)
        with atomic_path(Path(path)) as draft:
            arrow.write_rows(draft, schema, added, results)
