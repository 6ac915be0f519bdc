"""A run of a table's rows, on its way from the reader to the writer."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from coref_plugin.errors import CorefError

ROWS_AT_ONCE = 500


@dataclass
class Rows:
    columns: list[str]
    cells: Any
    """A dict for each row, or an Arrow record batch, which keeps Parquet's types."""
    lines: list[int | None]
    from_spreadsheet: bool = False
    text_column: str = ""
    id_column: str | None = None
    documents: list[tuple[str, str] | None] = field(default_factory=list)
    """The id and the text of each row, if it has a usable text."""

    def values(self, column: str) -> list[Any]:
        """As JSON can hold them."""
        if isinstance(self.cells, list):
            return [row.get(column) for row in self.cells]
        from coref_plugin.formats.tables.arrow_values import plain_values

        return plain_values(self.cells.column(column))

    def records(self) -> list[dict[str, Any]]:
        if isinstance(self.cells, list):
            return self.cells
        return [dict(zip(self.columns, row)) for row in zip(*map(self.values, self.columns))]


@dataclass(frozen=True)
class TableOptions:
    text_column: str
    id_column: str | None = None
    on_rows: Callable[[Rows], None] | None = None
    """Gets each run of rows before its documents are read."""


def find_column(name: str, columns: Sequence[str]) -> str | None:
    """By its very name, or else whatever its letter case and outer spaces."""
    if name in columns:
        return name
    return next((c for c in columns if c.strip().casefold() == name.strip().casefold()), None)


def no_column(name: str, columns: Sequence[str]) -> CorefError:
    shown = ", ".join(repr(column[:40]) for column in columns[:20])
    return CorefError(f"there is no column {name!r}; found {shown or 'none'}")
