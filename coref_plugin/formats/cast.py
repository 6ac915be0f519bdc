"""A cast in a file: an entity a line, as a spreadsheet or a person writes it; or JSON."""

import csv
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from coref_plugin._util.files import AnyPath
from coref_plugin.formats.source import Source
from coref_plugin.formats.tables import delimited
from coref_plugin.formats.tables.rows import find_column
from coref_plugin.text.characters import normalised
from coref_plugin.text.english.cast import Cast

_HEADER = re.compile(r'(^|[,;\t|])[ "]*name[ "]*([,;\t|]|$)', re.IGNORECASE)


def read_cast(path: AnyPath, encoding: str | None = None) -> Cast:
    source = Source(Path(path).expanduser(), encoding or "utf-8")
    if source.path.suffix.lower() == ".json":
        entries = source.json(source.text())
        if not isinstance(entries, dict | list):
            raise source.error(1, 'expected an object such as {"Emma": ["Miss Woodhouse"]}')
        with source.at(None):
            cast = Cast(entries)
    else:
        cast = Cast()
        for line, names in _entries(source):
            with source.at(line):
                cast.add(names)
    source.changes.warn(source.path)
    if not cast:
        raise source.error(None, "this cast has no name")
    return cast


def _entries(source: Source) -> Iterator[tuple[int | None, list[str]]]:
    """In a table that has the column `name`, only that and the columns of aliases are read."""
    lines = [(line, text) for line, text in source.lines() if re.search(r"\w", text)]
    if any(_HEADER.search(text) for _, text in lines[: delimited.TITLE_ROWS]):
        for rows in delimited.read_rows(source, "name"):
            aliases = [name for name in rows.columns if name.strip().lower().startswith("alias")]
            columns = [find_column("name", rows.columns) or "", *aliases]
            yield from zip(rows.lines, map(_names, zip(*map(rows.values, columns))))
        return
    for line, text in lines:
        separator = next((mark for mark in "\t|;" if mark in text), ",")
        cells = next(csv.reader([text], delimiter=separator, skipinitialspace=True))
        yield line, _names(cells)


def _names(cells: Sequence[str]) -> list[str]:
    aliases = (alias for cell in cells[1:] for alias in re.split("[,;|\n]", cell))
    names = (" ".join(normalised(name).split()) for name in (cells[0], *aliases))
    return list(filter(None, names))
