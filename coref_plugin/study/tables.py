"""The tables of a study. The report shows them, and each is also a CSV file."""

import csv
from dataclasses import dataclass
from pathlib import Path

from coref_plugin._util.files import atomic_write
from coref_plugin.study.results import Point, Spread, comparable, f1
from coref_plugin.study.spec import Json

Value = str | int | float | Spread | None

SCORES = {
    "dev F1": ("dev", None),
    "test F1": ("test", None),
    "test mention F1": ("test", "mentions"),
    "test F1 with gold mentions": ("test_gold_mentions", None),
    "source F1": ("source_test", None),
}


@dataclass(frozen=True)
class Table:
    columns: list[str]
    rows: list[list[Value]]
    means: bool = True

    def column(self, name: str) -> list[Value]:
        return [row[self.columns.index(name)] for row in self.rows]

    def write_csv(self, path: Path) -> None:
        """A column of means is followed by one of deviations."""
        flat: dict[str, list[Value]] = {}
        for name in self.columns:
            values, key = self.column(name), name.lower().replace(" ", "_")
            flat[key] = [value.mean if isinstance(value, Spread) else value for value in values]
            if self.means and name in SCORES:
                flat[f"{key}_deviation"] = [getattr(value, "deviation", None) for value in values]
        with atomic_write(path) as file:
            writer = csv.writer(file, lineterminator="\n")
            writer.writerow(flat)
            writer.writerows(map(_for_csv, row) for row in zip(*flat.values()))


def _for_csv(value: Value) -> Value:
    if isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@")):
        return f"'{value}"  # or a spreadsheet would run it as a formula
    return round(value, 2) if isinstance(value, float) else value


def _where(point: Point) -> list[Value]:
    return [point.variant, point.documents, point.layers]


_WHERE = ["variant", "documents", "trainable layers"]


def summary(points: list[Point]) -> Table:
    return Table(
        [*_WHERE, "runs", *SCORES],
        [[*_where(p), len(p.records), *(p.spread(*s) for s in SCORES.values())] for p in points],
    )


def best_on_dev(points: list[Point]) -> Table:
    """The test score is given for the winner alone, as it must play no part in the choice."""
    return Table(
        [*_WHERE, "dev F1", "chosen", "test F1"],
        [
            [*_where(point), point.spread("dev")]
            + (["yes", point.spread("test")] if point is group[0] else [None, None])
            for group in comparable(points)
            for point in group
        ],
    )


def dev_sizes(points: list[Point]) -> Table:
    return Table(
        [*_WHERE, "dev documents", "test F1", "agreeing subsets", "subsets"],
        [
            [*_where(point), size, *row]
            for point in points
            for size, row in point.dev_sizes().items()
        ],
    )


def cells(results: Json) -> Table:
    before = ["variant", "documents", "trainable_layers", "fold", "seed", "status"]
    after = ["best_epoch", "seconds", "error"]

    def row(cell: Json) -> list[Value]:
        scores = (f1(cell, *score) for score in SCORES.values())
        cell = {"documents": cell["size"]} | cell
        return [
            *map(cell.get, before),
            *(None if score is None else 100.0 * score for score in scores),
            *map(cell.get, after),
        ]

    columns = [name.replace("_", " ") for name in [*before, *SCORES, *after]]
    return Table(columns, [row(cell) for cell in results["cells"]], means=False)
