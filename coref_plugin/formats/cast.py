"""A cast in a file: an entity a line, as a spreadsheet or a person writes it; or JSON."""

import csv
import re
from collections.abc import Iterator
from pathlib import Path

from coref_plugin._util.files import AnyPath
from coref_plugin.formats.source import Source
from coref_plugin.text.english.cast import Cast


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
    if not cast:
        raise source.error(None, "this cast has no name")
    return cast


def _entries(source: Source) -> Iterator[tuple[int, list[str]]]:
    """Below a header that has `name`, only that column and those of aliases are read."""
    lines = [(line, text) for line, text in source.lines() if re.search(r"\w", text)]
    columns: list[int] = []
    for position, (line, text) in enumerate(lines):
        if position == 0 or not columns:
            separator = next((mark for mark in "\t,;" if mark in text), ",")
        try:
            cells = next(csv.reader([text], delimiter=separator, skipinitialspace=True))
        except csv.Error as error:
            raise source.error(line, str(error)) from None
        heads = [cell.strip().lower() for cell in cells]
        if position == 0 and "name" in heads:
            columns = [heads.index("name")]
            columns += [n for n, head in enumerate(heads) if head.startswith("alias")]
            if columns[-1] == len(heads) - 1:  # further aliases may follow without a heading
                columns += range(len(heads), max(len(text) for _, text in lines))
            continue
        cells = [cells[n] for n in columns if n < len(cells)] if columns else cells
        aliases = (alias for cell in cells[1:] for alias in re.split("[,;|]", cell))
        names = [*(cells[0].split("|") if cells else ()), *aliases]
        yield line, list(filter(None, map(str.strip, names)))
