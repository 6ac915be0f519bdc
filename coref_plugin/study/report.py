"""Writes all that a study gives: results.json, CSV files, plots and one HTML page."""

from base64 import b64encode
from collections import Counter
from html import escape
from pathlib import Path

from coref_plugin._util.files import atomic_write, write_json
from coref_plugin.study import plots, tables
from coref_plugin.study.results import points
from coref_plugin.study.spec import Json
from coref_plugin.study.tables import Table, Value

_STYLE = """
body { font: 15px/1.5 system-ui, sans-serif; color: #1a1a1a; background: white;
       max-width: 68rem; margin: 2rem auto; padding: 0 1rem }
h2 { margin-top: 2.2rem } p { max-width: 48rem } img { max-width: 100%; max-height: 46rem }
div { overflow-x: auto } table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: .2rem .7rem; text-align: right; border-bottom: 1px solid #ddd }
th { vertical-align: bottom; border-color: #333 } td { white-space: nowrap }
.text { text-align: left } td.text:last-child { white-space: pre-wrap; min-width: 20rem }
.warning { background: #fff3cd; padding: .5rem .8rem }
"""
_SECTIONS = {
    "curves": (
        "Learning curves",
        "Means over folds and seeds, ± one standard deviation. Dashed lines have no source model. "
        "Where a variant has several settings of trainable layers, the figure shows the first.",
    ),
    "best_on_dev": (
        "The best start, chosen on dev",
        "Runs are compared only if they had the same number of training documents and the same "
        "dev data.",
    ),
    "dev_sizes": (
        "How many dev documents are needed",
        "Early stopping is replayed on random subsets of dev. The test F1 is the mean over the "
        "subsets, ± their deviation. A subset agrees if it chooses the same epoch as all of dev.",
    ),
    "forgetting": (
        "What is forgotten",
        "The same models on the test data of their source corpus. The first table has the values.",
    ),
    "layers": (
        "Trainable layers",
        "The top layers of the encoder are trained and the others frozen. The first table has the "
        "values; -1 there is the whole encoder.",
    ),
    "cells": ("All runs", "Epochs count from 0."),
}


def write_outputs(results: Json, output: Path) -> None:
    found = points(results)
    all_tables = {
        "curves": tables.summary(found),
        "best_on_dev": tables.best_on_dev(found),
        "dev_sizes": tables.dev_sizes(found),
        "cells": tables.cells(results),
    }
    figures = {
        "curves": plots.learning_curves(found),
        "dev_sizes": plots.dev_sizes(found),
        "forgetting": plots.forgetting(found),
        "layers": plots.trainable_layers(found),
    }
    page = _page(results, all_tables, figures)
    output.mkdir(parents=True, exist_ok=True)
    write_json(output / "results.json", results)
    for name, table in all_tables.items():
        table.write_csv(output / f"{name}.csv")
    for name, image in figures.items():
        path = output / f"{name}.png"
        if image:
            with atomic_write(path) as file:
                file.buffer.write(image)
        else:
            path.unlink(missing_ok=True)
    with atomic_write(output / "report.html") as file:
        file.write(page)


def _page(results: Json, all_tables: dict[str, Table], figures: dict[str, bytes | None]) -> str:
    title = escape(results["title"])
    parts = [
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>{title}</title><style>{_STYLE}</style></head><body><h1>{title}</h1>",
        f"<p>{escape(_protocol(results['cells']))}</p>",
        *(f'<p class="warning">{escape(warning)}</p>' for warning in warnings(results)),
    ]
    for name, (heading, explanation) in _SECTIONS.items():
        image, table, content = figures.get(name), all_tables.get(name), []
        if image:
            source = f"data:image/png;base64,{b64encode(image).decode()}"
            content.append(f'<img alt="{heading}" src="{source}">')
        if table and table.rows:
            content.append(_table(table))
        if content:
            parts += [f"<h2>{heading}</h2><p>{explanation}</p>", *content]
    return "\n".join([*parts, "</body></html>\n"])


def warnings(results: Json) -> list[str]:
    cells = results["cells"]
    statuses = Counter(cell["status"] for cell in cells)
    found = []
    if statuses["done"] < len(cells):
        found.append(
            f"Of {len(cells)} cells, {statuses['failed']} failed and {statuses['pending']} have "
            "not run, so some means may be over different folds."
        )
    done = (cell for cell in cells if cell["status"] == "done")
    if empty := [c["name"] for c in done if not c["scores"]["test"]["mentions"]["f1"]]:
        found.append(f"No right mention at all was predicted on test by {', '.join(empty)}.")
    return found


def _protocol(cells: list[Json]) -> str:
    done = [cell for cell in cells if cell["status"] == "done"]
    names = {"conll": "CoNLL average", "exact_match": "exact match of clusters"}
    facts = {
        "F1, from 0 to 100": {names[cell["metric"]] for cell in done},
        "Singletons on test": {cell["singletons"]["test"] for cell in done},
        "Folds": {cell["fold"] for cell in done} - {None},
        "Seeds": {cell["seed"] for cell in done} - {None},
    }
    return " ".join(
        f"{fact}: {', '.join(map(str, sorted(values)))}."
        for fact, values in facts.items()
        if values
    )


def _table(table: Table) -> str:
    def shown(value: Value) -> str:
        return "" if value is None else f"{value:.1f}" if isinstance(value, float) else str(value)

    columns = [
        [name, *map(shown, table.column(name))]
        for name in table.columns
        if any(value is not None for value in table.column(name))
    ]
    kinds = [
        ' class="text"' * any(isinstance(value, str) for value in table.column(column[0]))
        for column in columns
    ]
    rows = []
    for number, row in enumerate(zip(*columns)):
        tag = "td" if number else "th"
        cells = (f"<{tag}{kind}>{escape(text)}</{tag}>" for kind, text in zip(kinds, row))
        rows.append(f"<tr>{''.join(cells)}</tr>")
    return "<div><table>\n" + "\n".join(rows) + "\n</table></div>"
