"""`coref predict` on the files whose other contents it keeps, and into annotation tools."""

import csv
import functools
import json
import re
from decimal import Decimal
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from reading import only, read, saved, strings

from coref_plugin import load
from coref_plugin.cli.main import main
from coref_plugin.formats.tables import delimited
from coref_plugin.inference.corpus import prediction

STORY = "Mira sold her bike. Ivo bought it."
RESOLVED = "Mira sold Mira's bike. Ivo bought Mira's bike."
CLUSTERS = [[[0, 4], [10, 13]], [[10, 18], [31, 33]]]
load_once = functools.cache(load)


@pytest.fixture
def predict(fixture_archive, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(prediction, "load", load_once)
    monkeypatch.setattr(delimited, "ROWS_AT_ONCE", 2)
    saved(
        tmp_path, "in.csv", f'\ufeffticket;text;body\r\n007;"a\nb";{STORY}\r\n8;;\r\n9;-5;=1+1\r\n'
    )
    return lambda line: main(["predict", "--model", str(fixture_archive), *line.split()])


def rows(path):
    with open(path, newline="", encoding="utf-8") as file:
        return list(csv.reader(file))


def test_csv_gains_one_column_and_no_formula(predict):
    assert predict("in.csv --text-column body --to resolved -o out.csv") == 0
    assert rows("out.csv") == [
        ["ticket", "text", "body", "resolved_text"],
        ["007", "a\nb", STORY, RESOLVED],
        ["8", "", "", ""],
        ["9", "-5", "=1+1", "'=1+1"],
    ]


def test_jsonl_keeps_a_column_that_has_one_of_our_names(predict, capsys):
    assert predict("in.csv --text-column body --id-column ticket") == 0
    first, empty, _ = map(json.loads, capsys.readouterr().out.splitlines())
    assert (first["ticket"], first["id"], first["text"], first["coref_text"]) == (
        "007",
        "007",
        "a\nb",
        STORY,
    )
    assert (sorted(first["char_clusters"]), empty["char_clusters"]) == (CLUSTERS, [])


def test_parquet_keeps_its_types(predict):
    table = pa.table(
        {
            "id": pa.array([7, None], pa.int8()),
            "at": pa.array([1, None], pa.timestamp("ns", "UTC")),
            "sum": [Decimal("1.50"), None],
            "kind": pa.array(["@a", "@a"]).dictionary_encode(),
            "body": [STORY, None],
        }
    )
    pq.write_table(table, "in.parquet")
    for out in "out.parquet", "out.csv":
        assert predict(f"in.parquet --text-column body -o {out}") == 0
    written = pq.read_table("out.parquet")
    assert written.drop_columns("char_clusters").equals(table)
    assert list(map(sorted, written["char_clusters"].to_pylist())) == [CLUSTERS, []]
    assert rows("out.csv")[1][:4] == ["7", "1970-01-01 00:00:00.000000001Z", "1.50", "'@a"]


def test_a_bad_row_keeps_its_place_with_no_result(predict):
    lines = [{"body": ["a"]}, {"body": STORY, "late": 1.5}]
    Path("in.jsonl").write_text("\n".join(map(json.dumps, lines)))
    assert predict("in.jsonl --text-column body --to resolved -o out.csv") == 1
    assert rows("out.csv")[1:] == [['["a"]', "", ""], [STORY, "1.5", RESOLVED]]


def test_csv_to_parquet_stays_text(predict):
    assert predict("in.csv --text-column body --to resolved -o out.parquet") == 0
    assert pq.read_table("out.parquet").to_pydict()["ticket"] == ["007", "8", "9"]


@pytest.mark.parametrize(
    "line, message",
    [
        ("in.csv -o out.csv", "--text-column"),
        ("in.csv --text-column body --to parquet", "-o NAME.parquet"),
        ("in.csv --text-column Text_ -o out.csv", "no column 'Text_'"),
    ],
)
def test_what_cannot_be_done_is_said(predict, capsys, line, message):
    assert predict(line) == 1
    assert message in capsys.readouterr().err and not Path("out.csv").exists()


@pytest.mark.parametrize("tool", ["brat", "label_studio", "webanno"])
def test_into_an_annotation_tool(predict, tool):
    assert predict(f"in.csv --text-column body --id-column ticket --to {tool} -o out") == 0
    document = read("out")[0]
    assert (document.id, strings(document)) == ("007", [["Mira", "her"], ["her bike", "it"]])


def test_conllu_keeps_its_other_columns(predict):
    words = STORY.replace(".", " .").split()
    row = "{}\t{}\tlemma\tX\t_\t_\t0\troot\t_\tNote=x\n"
    text = "".join(
        f"# sent_id = s{start}\n"
        + "".join(row.format(n, w) for n, w in enumerate(words[start : start + 5], 1))
        + "\n"
        for start in (0, 5)
    )
    Path("in.conllu").write_text(text)
    assert predict("in.conllu -o out.conllu") == 0
    assert sorted(strings(only("out.conllu"))) == [["Mira", "her"], ["her bike", "it"]]
    kept = re.sub(r"Entity=[^|]*\||# global.Entity.*\n", "", Path("out.conllu").read_text())
    assert kept == text
