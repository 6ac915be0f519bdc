import json

from reading import CORPORA, saved

from coref_plugin.cli.main import main


def test_json(capsys):
    widths = ["--max-span-width", "3", "--max-span-width", "5"]
    assert main(["stats", f"{CORPORA}/litbank#train", "--json", *widths]) == 0
    assert json.loads(capsys.readouterr().out) == {
        "documents": 2,
        "sentences": 4,
        "tokens": 31,
        "mentions": 11,
        "clusters": 5,
        "singletons": 1,
        "longest_document": 18,
        "widest_mention": 6,
        "missed_by_width": {"3": 2 / 11, "5": 1 / 11},
    }


def test_a_table_for_data_without_mentions(tmp_path, capsys):
    assert main(["stats", str(saved(tmp_path, "a.conll", "a -\n" * 1200))]) == 0
    lines = [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()]
    assert "tokens 1,200" in lines and "missed by width 30 0.00%" in lines
