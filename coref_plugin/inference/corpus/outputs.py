"""The forms in which predictions are written: any format's, or a view for people to read."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from coref_plugin import formats
from coref_plugin._util.files import AnyPath, atomic_write, is_stream
from coref_plugin.document import Document
from coref_plugin.errors import CorefError
from coref_plugin.formats.files import without_gz
from coref_plugin.formats.tables.writing import SUFFIXES as TABLES
from coref_plugin.formats.tables.writing import TableWriter
from coref_plugin.formats.writing import by_suffix
from coref_plugin.text.english.resolved_text import resolve_text
from coref_plugin.text.spans import with_text

OUTPUTS = (*formats.WRITABLE, "resolved", "html", "csv", "tsv", "parquet")
_SUFFIXES = {".txt": "resolved", ".html": "html", ".htm": "html"}


def output_format(named: str | None, path: AnyPath, of_table: bool = False) -> str:
    if named and named not in OUTPUTS:
        raise CorefError(f"cannot write the format {named!r}; choose from {', '.join(OUTPUTS)}")
    tables = {suffix: name for suffix, name in TABLES.items() if of_table or not by_suffix(path)}
    return named or (_SUFFIXES | tables).get(_suffix(path)) or by_suffix(path) or "jsonl"


def table_writer(format: str, path: AnyPath, of_table: bool) -> TableWriter | None:
    """For the outputs that keep a table's other columns. Resolved text does, but not in a .txt."""
    if not of_table:
        if format in TABLES.values():
            raise CorefError(f"{format} is written for a table: name its --text-column")
        return None
    resolve = None
    if format == "resolved" and _suffix(path) != ".txt":
        format, resolve = TABLES.get(_suffix(path), "jsonl"), _resolved_text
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

    def write(self, documents: Iterable[Document], path: AnyPath) -> None:
        if self.format in formats.WRITABLE:
            formats.write(documents, path, self.format)
            return
        with atomic_write(path) as file:
            file.writelines((self._html if self.format == "html" else _resolved)(documents))

    def _html(self, documents: Iterable[Document]) -> Iterator[str]:
        from coref_plugin.inference.page import render
        from coref_plugin.inference.page.view import view

        return render(view(each, self._gold_of(each), self.singletons) for each in documents)

    def _gold_of(self, document: Document) -> Document | None:
        if self.gold is not None and document.id not in self.gold:
            raise CorefError(f"--gold has no document with the id {document.id!r}")
        return None if self.gold is None else self.gold[document.id]


def _resolved_text(document: Document) -> str:
    document = with_text(document)
    return resolve_text(document.text or "", document.char_clusters or [])


def _resolved(documents: Iterable[Document]) -> Iterator[str]:
    for position, document in enumerate(documents):
        text = _resolved_text(document)
        yield "\n" * bool(position) + text + "\n" * (not text.endswith("\n"))
