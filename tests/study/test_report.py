import csv
import json
import re

import pytest

from coref_plugin.cli.main import main
from coref_plugin.study import tables
from coref_plugin.study.results import points

NAME = "=<b>_$\\oops$"


def cell(variant, size, fold, dev, test, layers=0, **more):
    """As version 1 stores it. Later releases must go on reading this."""
    scores = {"dev": dev, "test": test, "test_gold_mentions": 0.9, "source_test": 0.5}
    return {
        "name": f"{variant}/{size}",
        "variant": variant,
        "size": size,
        "fold": fold,
        "seed": 1,
        "trainable_layers": layers,
        "status": "done",
        "metric": "conll",
        "singletons": {"dev": "count", "test": "count"},
        "source": "general",
        "documents": size,
        "dev_digest": f"fold {fold}",
        "scores": {split: {"conll": f1, "mentions": {"f1": 0.8}} for split, f1 in scores.items()},
    } | more


def stored(*cells, **more):
    head = {"format": "coref-study-results", "version": 1, "title": "<script>x</script>"}
    return head | {"cells": list(cells)} | more


def redraw(tmp_path, results):
    (tmp_path / "old.json").write_text(json.dumps(results))
    return main(["study", str(tmp_path / "old.json"), "-o", str(tmp_path / "new")])


def test_the_best_start_is_chosen_on_dev_and_only_among_equal_dev_data():
    results = stored(
        cell("best on test", 10, 0, dev=0.6, test=0.9),
        cell("best on dev", 10, 0, dev=0.7, test=0.5),
        cell("another fold", 10, 1, dev=0.99, test=0.99),
        cell("gold mentions", 10, 0, dev=0.99, test=0.99, given_mentions=True),
    )
    table = tables.best_on_dev(points(results))
    assert table.column("variant") == ["best on dev", "best on test"]
    assert list(map(str, table.column("test F1"))) == ["50.0", "None"]


def test_stored_results_give_the_whole_report_and_names_stay_text(tmp_path, capsys):
    sizes = [{"dev_documents": 2, "samples": 20, "mean": 0.6, "deviation": 0.01, "agreement": 15}]
    results = stored(
        cell(NAME, 10, 0, 0.6, 0.6, dev_sizes=sizes),
        cell(NAME, 10, 1, 0.6, 0.7),
        cell(NAME, 10, 0, 0.6, 0.8, layers=-1),
        cell(NAME, 20, 0, 0, 0, status="failed", error="<i>no memory</i>", scores={}),
    )
    assert redraw(tmp_path, results) == 0
    assert "1 failed" in capsys.readouterr().err
    page = (tmp_path / "new/report.html").read_text()
    assert "65.0 ± 7.1" in page
    assert not re.search("<script|<b>|<i>", page)
    assert re.findall('src="([^,]*),', page) == ["data:image/png;base64"] * 4
    with (tmp_path / "new/curves.csv").open() as file:
        row = next(csv.DictReader(file))
    shown = [row[key] for key in ("variant", "runs", "test_f1", "test_f1_deviation")]
    assert shown == [f"'{NAME}", "2", "65.0", "7.07"]
    assert json.loads((tmp_path / "new/results.json").read_text()) == results


@pytest.mark.parametrize(
    ("results", "message"), [(stored(version=2), "upgrade"), (stored({"name": "x"}), "damaged")]
)
def test_results_that_cannot_be_read_say_why(tmp_path, capsys, results, message):
    assert redraw(tmp_path, results) != 0
    assert message in capsys.readouterr().err
