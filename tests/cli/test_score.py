import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from coref_plugin.cli.main import main

WORDS = [["Ada", "rowed", ";", "she", "saw", "a", "seal", "and", "it", "dived"]]
GOLD = [[[0, 0], [3, 3]], [[5, 6], [8, 8]], [[9, 9]]]


@pytest.fixture
def write(tmp_path):
    def write(name, clusters, sentences=WORDS, ids="ab"):
        lines = (json.dumps({"id": i, "sentences": sentences, "clusters": clusters}) for i in ids)
        (tmp_path / f"{name}.jsonl").write_text("\n".join(lines))
        return str(tmp_path / f"{name}.jsonl")

    return write


def scored(capsys, *arguments):
    assert main(["score", *map(str, arguments), "--json"]) == 0
    return json.loads(capsys.readouterr().out)


def test_json_has_every_metric_and_singletons_count_by_default(write, capsys):
    files = write("gold", GOLD), write("guess", GOLD[:2])
    scores = scored(capsys, *files)
    assert " ".join(scores) == "conll muc b_cubed ceaf_e ceaf_m lea blanc mentions exact_match"
    assert scores["mentions"] == pytest.approx({"recall": 0.8, "precision": 1, "f1": 8 / 9})
    assert scored(capsys, *files, "--singletons", "drop")["conll"] == 1


def test_the_table_shows_the_analyses(write, capsys):
    gold = write("gold", GOLD)
    extra = [
        "--by-length",
        "--by-link-type",
        "--baseline",
        write("old", GOLD[:1]),
        "--metric",
        "muc",
    ]
    assert main(["score", gold, gold, *extra]) == 0
    lines = [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()]
    assert {
        "documents: 2, singletons counted",
        "CoNLL 100.00",
        "pronominal-proper 100.00 100.00 100.00 2",
        "0-63 2 100.00",
        "MUC F1 100.00 against the baseline's 66.67",
    } <= set(lines)


@pytest.mark.parametrize(
    ("change", "message"),
    [({"ids": "a"}, "missing from the prediction: 'b'"), ({"sentences": [["Bo"]]}, "word 0")],
)
def test_a_mismatch_is_an_error_that_names_the_files(write, capsys, change, message):
    assert main(["score", write("gold", GOLD), write("guess", [], **change)]) != 0
    output = capsys.readouterr()
    assert not output.out
    assert "guess.jsonl does not match" in output.err and message in output.err


def test_an_empty_prediction_says_so(write, capsys):
    assert main(["score", write("gold", GOLD), write("guess", [])]) == 0
    assert "guess.jsonl holds no mention at all" in capsys.readouterr().err


def test_scoring_imports_no_torch(write):
    program = (
        "import sys; from coref_plugin.cli.main import main; main(sys.argv[1:]);"
        "sys.exit(bool({'torch', 'allennlp', 'spacy'} & set(sys.modules)))"
    )
    gold = write("gold", GOLD)
    command = [sys.executable, "-c", program, "score", gold, gold, "--by-link-type"]
    assert b"100.00" in subprocess.run(command, capture_output=True, check=True).stdout


@pytest.mark.parametrize(
    "gold, muc_precision", [([[0, 1], [2, 3]], 1.0), ([[0, 1], [1, 2, 3]], 1.0), ([[0, 2]], 0.0)]
)
def test_a_repeated_span_merges_clusters_only_if_the_gold_has_one(
    tmp_path, capsys, gold, muc_precision
):
    for name, clusters in ("gold", gold), ("predicted", [[0, 1], [1, 2, 3]]):
        spans = [[[word, word] for word in cluster] for cluster in clusters]
        line = {"id": "d", "sentences": [list("abcd")], "clusters": spans}
        (tmp_path / f"{name}.jsonl").write_text(json.dumps(line))
    muc = scored(capsys, tmp_path / "gold.jsonl", tmp_path / "predicted.jsonl")["muc"]
    assert (muc["precision"], muc["recall"]) == (muc_precision, muc_precision)


@pytest.mark.corpora
def test_every_case_of_the_reference_scorer(capsys):
    folder = Path(os.environ["COREF_CORPORA"], "scorer_cases/conll/test")
    names = {"bcub": "b_cubed", "ceafm": "ceaf_m", "ceafe": "ceaf_e"}
    checked = 0
    for case in json.loads((folder / "expected.json").read_text()):
        scores = scored(capsys, folder / case["key"], folder / case["response"], "--like-reference")
        for metric, expected in case["recall_precision_f1"].items():
            found = list(scores[names.get(metric, metric)].values())
            assert found == pytest.approx(expected, abs=1e-4), (case["id"], metric)
            checked += 1
    assert checked == 91


def test_another_tools_output_is_scored_by_characters(tmp_path, capsys):
    words = "`` Ada 's dog-walker -LRB- Bo -RRB- ca n't find her . ''".split()
    gold = {"id": "d", "sentences": [words], "clusters": [[[1, 2], [10, 10]], [[3, 3], [5, 5]]]}
    text = "“Ada's dog-walker  (Bo) can't\r\nfind her.”"
    clusters = [[[1, 6], [36, 39]], [[7, 10], [20, 22]]]
    quotes = [[text[start:end] for start, end in cluster] for cluster in clusters]
    assert quotes == [["Ada's", "her"], ["dog", "Bo"]]
    (tmp_path / "gold.jsonl").write_text(json.dumps(gold))
    theirs = {"text": text, "clusters": clusters, "clusters_strings": quotes}
    (tmp_path / "theirs.jsonl").write_text(json.dumps(theirs))
    for files in ["gold", "theirs"], ["theirs", "gold"]:
        scores = scored(capsys, *(tmp_path / f"{name}.jsonl" for name in files), "--by-link-type")
        assert (scores["mentions"]["f1"], scores["muc"]["f1"]) == (0.75, 0.5)


def test_the_prediction_is_scored_and_not_the_gold_beside_it(tmp_path, capsys):
    path = tmp_path / "out.jsonlines"
    path.write_text(
        json.dumps({"sentences": WORDS, "clusters": GOLD, "predicted_clusters": GOLD[:1]})
    )
    assert scored(capsys, path, path)["muc"] == pytest.approx(
        {"recall": 0.5, "precision": 1, "f1": 2 / 3}
    )


def test_skip_bad_scores_the_documents_that_all_sides_have(write, capsys):
    files = (
        write("gold", GOLD, ids="abcd"),
        write("new", GOLD, ids="abc"),
        write("old", [], ids="bcd"),
    )
    assert main(["score", *files[:2], "--baseline", files[2], "--skip-bad"]) == 0
    output = capsys.readouterr()
    assert "documents: 2," in output.out and "scoring 2 of the 4" in output.err


def test_a_multiword_token_is_compared_as_the_text_spells_it(tmp_path, capsys):
    rows = [("1-2", "Del", "_"), (1, "De", "_"), (2, "el", "Entity=(e1"), (3, "mar", "Entity=e1)")]
    lines = (f"{number}\t{word}" + "\t_" * 7 + f"\t{misc}\n" for number, word, misc in rows)
    (tmp_path / "gold.conllu").write_text("".join(lines))
    (tmp_path / "raw.jsonl").write_text('{"text": "Del mar", "char_clusters": [[[0, 7]]]}')
    assert scored(capsys, tmp_path / "gold.conllu", tmp_path / "raw.jsonl")["mentions"]["f1"] == 1
