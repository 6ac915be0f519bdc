import subprocess
import sys

import pytest
from reading import CORPORA, SAMPLES, ids, saved

from coref_plugin.cli.main import main


def test_one_split_of_one_fold(tmp_path):
    out = tmp_path / "new" / "dev.txt"
    assert (
        main(["convert", f"{CORPORA}/litbank#dev", str(out), "--fold", "1", "--to", "conllu"]) == 0
    )
    assert ids(out) == ["4_the_letter_brat"]


def test_a_file_cannot_replace_itself(tmp_path):
    path = saved(tmp_path, "a.conll", "René (0)", "cp1252")
    assert main(["convert", str(path), str(path), "--encoding", "cp1252"]) == 1
    assert path.read_text("cp1252") == "René (0)"


def test_warnings_go_to_stderr(tmp_path, capsys):
    assert main(["convert", str(SAMPLES / "chains.tsv"), str(tmp_path / "a.jsonl")]) == 0
    assert capsys.readouterr().err.startswith(
        f"coref: warning: {SAMPLES / 'chains.tsv'}: words split"
    )


@pytest.mark.parametrize(
    "arguments, message",
    [
        (["bad.conll", "old.jsonl"], "bad.conll:2: unbalanced bracket"),
        (["absent.conll", "old.jsonl"], "absent.conll: no such file"),
        (["bad.conll", "old.jsonl", "--from", "xml"], "cannot read the format 'xml'"),
        (["bad.conll", "old.jsonl", "--to", "mmax"], "cannot write the format 'mmax'"),
        (["bad.conll", "out.csv"], "out.csv: cannot tell what to write"),
        (["bad.conll", "old.jsonl/a.jsonl"], "old.jsonl: File exists"),
    ],
)
def test_an_error_is_one_line_and_spares_the_output(
    tmp_path, monkeypatch, capsys, arguments, message
):
    monkeypatch.chdir(tmp_path)
    saved(tmp_path, "bad.conll", "a -\nb (0\n")
    old = saved(tmp_path, "old.jsonl", "old")
    assert main(["convert", *arguments]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert line.startswith("coref: error: ") and message in line
    assert old.read_text() == "old" and len(list(tmp_path.iterdir())) == 2


def test_converting_imports_no_heavy_library(tmp_path):
    code = (
        "import sys; from coref_plugin.cli.main import main; main(sys.argv[1:]);"
        "print({'torch', 'allennlp', 'spacy'} & set(sys.modules))"
    )
    command = [sys.executable, "-c", code, "convert", CORPORA / "litbank", tmp_path / "a.jsonl"]
    assert subprocess.run(command, capture_output=True, text=True).stdout == "set()\n"


ROW = "1\ta\t_\t_\t_\t_\t0\troot\t_\t{}\n\n"
DAMAGED = {
    "a.conll": "".join(
        f"#begin document {name}\na {cell}\n#end document\n"
        for name, cell in zip("abc", ["(0)", "0)", "(0)"])
    ),
    "a.conllu": "".join(
        f"# newdoc id = {name}\n" + ROW.format(f"Entity={cell}")
        for name, cell in zip("abc", ["(e1)", "e2)", "(e3)"])
    ),
    "a.jsonl": '{"id": "a", "sentences": [["a"]]}\n{"id": \n{"id": "c", "sentences": [["a"]]}',
}


@pytest.mark.parametrize("name", DAMAGED)
def test_skip_bad_reads_on_in_each_command(tmp_path, capsys, name):
    path, out = str(saved(tmp_path, name, DAMAGED[name])), str(tmp_path / "out.jsonl")
    for command in ["convert", path, out], ["stats", path], ["score", path, out]:
        assert main(command) == 1
        assert "--skip-bad" in capsys.readouterr().err
        assert main([*command, "--skip-bad"]) == 0
        assert f"skipped: {path}:" in capsys.readouterr().err
    assert ids(out) == ["a", "c"]


def test_skipping_everything_spares_the_output(tmp_path):
    old = saved(tmp_path, "old.jsonl", "old")
    assert main(["convert", str(saved(tmp_path, "a.conll", "a 0)")), str(old), "--skip-bad"]) == 1
    assert old.read_text() == "old"
