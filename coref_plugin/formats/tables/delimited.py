"""CSV and TSV, as spreadsheets and databases save them."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import Any

from more_itertools import chunked, rstrip

from coref_plugin import limits
from coref_plugin.errors import FormatError
from coref_plugin.formats.files import matches
from coref_plugin.formats.source import Source
from coref_plugin.formats.tables.rows import ROWS_AT_ONCE, Rows, find_column, no_column

SEPARATORS = ",;\t|"
TITLE_ROWS = 20
"""The header is looked for in this many rows."""

EXCEL_HINT = re.compile(r"sep=.?", re.IGNORECASE)


def read_rows(source: Source, text_column: str) -> Iterator[Rows]:
    csv.field_size_limit(max(csv.field_size_limit(), limits.CHARACTERS))
    separator, titles = _find_header(source, text_column)
    dialect: dict[str, Any] = {"delimiter": separator}
    if separator == "\t" and not _has_quoting(source):
        dialect["quoting"] = csv.QUOTE_NONE
    records = _records(source, dialect)
    above = ["".join(cells).strip() for _, cells in islice(records, titles)]
    source.changes["rows above the header left out"] += sum(
        bool(text) and not EXCEL_HINT.fullmatch(text) for text in above
    )
    columns = _distinct(list(rstrip(next(records)[1], lambda name: not name)), source)
    rows = _filled(records, columns, source)
    is_empty = True
    for run in chunked(rows, ROWS_AT_ONCE):
        is_empty = False
        yield Rows(columns, [row for _, row in run], [line for line, _ in run], True)
    if is_empty:
        yield Rows(columns, [], [], True)


def _records(
    source: Source, dialect: dict[str, Any], strict: bool = True
) -> Iterator[tuple[int, list[str]]]:
    """Each row's first line, and its cells."""
    reader = csv.reader((text for _, text in source.lines(ends=True)), strict=strict, **dialect)
    line = 1
    try:
        for cells in reader:
            yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        cause = f"this row's quotation marks do not pair up ({error}); inside a cell, double them"
        raise source.error(line, cause) from None


def _find_header(source: Source, text_column: str) -> tuple[str, int]:
    """The separator by which a row holds the column's name, and the number of rows above that."""
    separators = "\t" + SEPARATORS if matches(source.path, ["*.tsv", "*.tab"]) else SEPARATORS
    starts = {
        separator: [
            cells
            for _, cells in islice(_records(source, {"delimiter": separator}, False), TITLE_ROWS)
        ]
        for separator in separators
    }
    found = [
        (number, -len(cells), order, separator)
        for order, (separator, rows) in enumerate(starts.items())
        for number, cells in enumerate(rows)
        if find_column(text_column, cells) is not None
    ]
    if not found:
        firsts = (next(filter(any, rows), []) for rows in starts.values())
        with source.at(1):
            raise no_column(text_column, max(firsts, key=len))
    number, _, _, separator = min(found)
    return separator, number


def _has_quoting(source: Source) -> bool:
    """Spreadsheets quote the cells of TSV as they do those of CSV. Databases leave them bare."""
    try:
        records = sum(bool(cells) for _, cells in _records(source, {"delimiter": "\t"}))
    except FormatError:
        return False
    tabs = Counter(text.count("\t") for _, text in source.lines() if text)
    # If every line is a whole row, a quotation that runs over lines is the text's own.
    return records == tabs.total() or len(tabs) > 1 or 0 in tabs


def _distinct(names: list[str], source: Source) -> list[str]:
    columns: dict[str, None] = {}
    for number, name in enumerate(names, 1):
        source.changes["columns renamed that had another's name"] += name in columns
        while name in columns:
            name = f"{name}_{number}"
        columns[name] = None
    return list(columns)


def _filled(
    records: Iterator[tuple[int, list[str]]], columns: list[str], source: Source
) -> Iterator[tuple[int, dict[str, str]]]:
    """Empty rows count only if others follow, as spreadsheets leave some below a table.

    A blank line is such a row in a table of one column, and is none elsewhere.
    """
    empty: list[int] = []
    for line, cells in records:
        if not "".join(cells).strip() and (len(columns) > 1 or not cells):
            empty += [line] * (len(cells) > 1 or len(columns) == 1)
            continue
        yield from ((each, dict.fromkeys(columns, "")) for each in empty)
        empty.clear()
        with source.one_document(line):
            if any(cells[len(columns) :]):
                cause = f"this row has {len(cells)} cells, and the header {len(columns)}"
                raise source.error(line, f"{cause}; quote a cell that holds the separator")
            yield line, dict.fromkeys(columns, "") | dict(zip(columns, cells))
    source.changes["empty rows at the end left out"] += len(empty) * (len(columns) > 1)
