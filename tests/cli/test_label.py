import json
from pathlib import Path

import pytest

from coref_plugin import formats
from coref_plugin.cli.main import main
from coref_plugin.rules.sieves import SIEVES

CORENLP = Path(__file__).parents[2] / "fixtures/corenlp"


@pytest.fixture(autouse=True)
def texts(tmp_path, monkeypatch):
    pytest.importorskip("en_core_web_sm")
    monkeypatch.chdir(tmp_path)
    Path("texts").mkdir()
    Path("texts/a.txt").write_text("Mary came home.  She slept.")
    Path("texts/b.txt").write_text("")


def label(*options, source="texts"):
    return main(["label", str(source), "-o", "out.jsonl", *options])


def clusters():
    return [document.clusters for document in formats.read("out.jsonl")]


def test_a_folder_of_text_becomes_training_data(capsys):
    assert label("--links", "links.jsonl") == 0
    first, empty = formats.read("out.jsonl")
    assert (first.id, first.char_clusters, empty.clusters) == ("a", [[(0, 4), (17, 20)]], [])
    assert json.loads(Path("links.jsonl").read_text().splitlines()[0]) == {
        "id": "a",
        "links": [{"mention": [4, 4], "antecedent": [0, 0], "sieve": "pronouns"}],
    }
    assert "documents: 2, mentions: 2, clusters: 1" in capsys.readouterr().err


def test_a_config_brings_sieves_and_word_lists_and_options_overrule_it():
    Path("mine").mkdir()
    Path("mine/more.txt").write_text("she")
    Path("mine/rules.jsonnet").write_text(
        "{sieves: ['never'], word_lists: {fillers: 'more.txt'}, singletons: true}"
    )
    Path("my_sieves.py").write_text(
        "from coref_plugin.rules.sieves import sieve\nsieve('never')(lambda *_: False)"
    )
    try:
        assert label("--config", "mine/rules.jsonnet", "--include-package", "my_sieves") == 0
    finally:
        SIEVES.pop("never", None)
    assert clusters() == [[[(0, 0)]], []]
    assert label("--config", "mine/rules.jsonnet", "--sieves", "speaker, pronouns") == 0


def test_corenlp_is_the_teacher_of_its_own_output():
    assert label(source=CORENLP) == 0
    assert clusters() == [[[(0, 1), (9, 9)], [(3, 4), (11, 11)]]]
    assert label("--singletons", source=CORENLP) == 0
    assert clusters()[0][-1] == [(6, 6)]


@pytest.mark.parametrize(
    ("source", "options", "config", "message"),
    [
        (CORENLP, ["--sieves", "1"], "", "--sieves is for the rules"),
        ("texts", ["--language", "de"], "", "for English"),
        ("texts", ["--links", "out.jsonl"], "", "the same file"),
        ("texts", ["--include-package", "absent"], "", "No module named 'absent'"),
        (
            "texts",
            ["--config", "c.json"],
            "{seives: 1}",
            'c.json: unknown key "seives"; use sieves',
        ),
        ("texts", ["--config", "c.json"], "{singletons: 'no'}", '"singletons" must be true or'),
        ("texts", ["--config", "c.json"], "{\nsieves: }", "c.json:2"),
        ("texts", ["--config", "c.json"], "{pipeline: 'en_x'}", "spacy download en_x"),
        ("out.jsonl", [], "", "part of the input"),
    ],
)
def test_a_refusal_leaves_the_old_output(capsys, source, options, config, message):
    Path("c.json").write_text(config)
    Path("out.jsonl").write_text("old")
    assert label(*options, source=source) == 1
    assert message in capsys.readouterr().err
    assert Path("out.jsonl").read_text() == "old"
