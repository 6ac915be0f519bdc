"""The forms in which predictions are written: any format's, or a view for people to read."""

import csv
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TextIO

from coref_plugin import formats
from coref_plugin._util.change_counts import Changes
from coref_plugin._util.files import AnyPath, atomic_write, is_stream
from coref_plugin.document import Document
from coref_plugin.errors import CorefError
from coref_plugin.formats.files import without_gz
from coref_plugin.formats.tables.writing import SUFFIXES as TABLES
from coref_plugin.formats.tables.writing import TableWriter, safe_cell
from coref_plugin.formats.writing import by_suffix
from coref_plugin.inference.entities import clusters_of
from coref_plugin.inference.result import Result
from coref_plugin.text.english.cast import Cast

OUTPUTS = (*formats.WRITABLE, "resolved", "entities", "html", "csv", "tsv", "parquet")
_SUFFIXES = {".txt": "resolved", ".html": "html", ".htm": "html"}


def output_format(named: str | None, path: AnyPath, of_table: bool = False) -> str:
    if named and named not in OUTPUTS:
        raise CorefError(f"cannot write the format {named!r}; choose from {', '.join(OUTPUTS)}")
    tables = {suffix: name for suffix, name in TABLES.items() if of_table or not by_suffix(path)}
    return named or (_SUFFIXES | tables).get(_suffix(path)) or by_suffix(path) or "jsonl"


def table_writer(writer: "Writer", path: AnyPath, of_table: bool) -> TableWriter | None:
    """For the outputs that keep a table's other columns. Resolved text does, but not in a .txt."""
    format = writer.format
    if format == "entities" and TABLES.get(_suffix(path)) == "parquet":
        raise CorefError("entities are written as CSV or TSV: give -o NAME.csv")
    if not of_table:
        if format in TABLES.values():
            raise CorefError(f"{format} is written for a table: name its --text-column")
        return None
    resolve = None
    if format == "resolved" and _suffix(path) != ".txt":
        format, resolve = TABLES.get(_suffix(path), "jsonl"), writer.resolved_text
    if format == "parquet" and (is_stream(path) or without_gz(Path(path)) != Path(path)):
        raise CorefError("Parquet is written to a file of its own: give -o NAME.parquet")
    return TableWriter(format, resolve) if format in ("jsonl", *TABLES.values()) else None


def _suffix(path: AnyPath) -> str:
    return without_gz(Path(path)).suffix.lower()


@dataclass(frozen=True)
class Writer:
    format: str
    gold: Mapping[str, Document] | None = None
    singletons: bool = False
    cast: Cast | None = None
    descriptions: bool = False
    speakers: bool = False
    language: str = "en"

    def write(self, documents: Iterable[Document], path: AnyPath) -> None:
        if self.format in formats.WRITABLE:
            formats.write(documents, path, self.format)
            return
        with atomic_write(path) as file:
            if self.format == "entities":
                self._entities(documents, file, path)
            else:
                file.writelines((self._html if self.format == "html" else self._texts)(documents))

    def resolved_text(self, document: Document) -> str:
        return Result(document, {}, "en", False).resolved_text(self.descriptions, self.speakers)

    def _texts(self, documents: Iterable[Document]) -> Iterator[str]:
        for position, text in enumerate(map(self.resolved_text, documents)):
            yield "\n" * bool(position) + text + "\n" * (not text.endswith("\n"))

    def _entities(self, documents: Iterable[Document], file: TextIO, path: AnyPath) -> None:
        table = csv.writer(
            file, delimiter="\t" if _suffix(path) == ".tsv" else ",", lineterminator="\n"
        )
        table.writerow(["id", "name", "type", "aliases", "pronouns", "count", "first_offset"])
        changes = Changes()
        for document in documents:
            entities = clusters_of(document, {}, self.cast, self.language)
            for entity in sorted(entities, key=len, reverse=True):
                lists = "; ".join(entity.aliases), "; ".join(entity.pronouns)
                row = (
                    document.id,
                    entity.name,
                    entity.type,
                    *lists,
                    len(entity),
                    entity.mentions[0].start,
                )
                table.writerow([safe_cell(value, changes) for value in row])
        changes.warn(path)

    def _html(self, documents: Iterable[Document]) -> Iterator[str]:
        from coref_plugin.inference.page import render
        from coref_plugin.inference.page.view import view

        return render(
            view(each, self._gold_of(each), self.singletons, self.cast, self.language)
            for each in documents
        )

    def _gold_of(self, document: Document) -> Document | None:
        if self.gold is not None and document.id not in self.gold:
            raise CorefError(f"--gold has no document with the id {document.id!r}")
        return None if self.gold is None else self.gold[document.id]
