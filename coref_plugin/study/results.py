"""The results file, and the means over folds and seeds that tables and plots show."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass
from statistics import fmean, stdev
from typing import Any, TypeVar

from coref_plugin.errors import CorefError
from coref_plugin.study.spec import Json

FORMAT, VERSION = "coref-study-results", 1

Item = TypeVar("Item")
Key = TypeVar("Key", bound=Hashable)


def new_results(title: str, records: list[Json]) -> Json:
    return {"format": FORMAT, "version": VERSION, "title": title, "cells": records}


def is_results(content: Any) -> bool:
    if not isinstance(content, dict) or content.get("format") != FORMAT:
        return False
    if content.get("version") != VERSION:
        raise CorefError(
            f"these results have version {content.get('version')}, and this release reads "
            f"{VERSION}; upgrade coref_plugin"
        )
    return True


def f1(record: Json, split: str, metric: str | None = None) -> float | None:
    """A cell's F1 on a split, by default in the metric that chose its epoch."""
    if record.get("given_mentions") and split == "test_gold_mentions":
        split = "test"
    scores = record.get("scores", {}).get(split)
    if scores is None:
        return None
    value = scores[metric or record["metric"]]
    return value["f1"] if isinstance(value, dict) else value


def grouped(items: Iterable[Item], key: Callable[[Item], Key]) -> dict[Key, list[Item]]:
    groups: dict[Key, list[Item]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups


@dataclass(frozen=True)
class Spread:
    """In points, from 0 to 100. One run has no deviation."""

    mean: float
    deviation: float | None

    def __str__(self) -> str:
        return f"{self.mean:.1f}" + ("" if self.deviation is None else f" ± {self.deviation:.1f}")


@dataclass(frozen=True)
class Point:
    """The finished cells that differ in fold and seed alone."""

    variant: str
    size: int | None
    layers: int | None
    records: list[Json]

    @property
    def documents(self) -> int | None:
        """None for ready-made predictions. Folds can differ a little in size."""
        counts = [record["documents"] for record in self.records]
        return None if None in counts else round(fmean(counts))

    @property
    def given_mentions(self) -> bool:
        return bool(self.records[0].get("given_mentions"))

    def spread(self, split: str, metric: str | None = None) -> Spread | None:
        found = (f1(record, split, metric) for record in self.records)
        values = [100 * value for value in found if value is not None]
        if not values:
            return None
        return Spread(fmean(values), stdev(values) if len(values) > 1 else None)

    def dev_sizes(self) -> dict[int, tuple[Spread, int, int]]:
        """By dev size: test F1 and its deviation over subsets, how many agree, and of how many."""
        rows = (row for record in self.records for row in record.get("dev_sizes", []))

        def pooled(rows: list[Json]) -> tuple[Spread, int, int]:
            mean, deviation = (100 * fmean(r[key] for r in rows) for key in ("mean", "deviation"))
            agreed, samples = (sum(r[key] for r in rows) for key in ("agreement", "samples"))
            return Spread(mean, deviation), agreed, samples

        by_size = grouped(rows, lambda row: row["dev_documents"])
        return {size: pooled(by_size[size]) for size in sorted(by_size)}


def points(results: Json) -> list[Point]:
    """By variant in the study's order, and then by size."""
    order = list(dict.fromkeys(cell["variant"] for cell in results["cells"]))
    done = (cell for cell in results["cells"] if cell["status"] == "done")
    groups = grouped(done, lambda cell: (cell["variant"], cell["size"], cell["trainable_layers"]))
    found = [Point(*key, records) for key, records in groups.items()]
    return sorted(found, key=lambda point: (order.index(point.variant), point.documents or 0))


def comparable(found: list[Point]) -> list[list[Point]]:
    """Points with the same amount of training data and the same dev data, best on dev first."""

    def dev(point: Point) -> float:
        return fmean(f1(record, "dev") or 0 for record in point.records)

    def conditions(point: Point) -> Hashable:
        digests = frozenset(record["dev_digest"] for record in point.records)
        return point.documents, point.given_mentions, digests

    groups = grouped((point for point in found if point.spread("dev")), conditions).values()
    ranked = [sorted(group, key=dev, reverse=True) for group in groups if len(group) > 1]
    return sorted(ranked, key=lambda group: group[0].documents or 0)
