import json
import re
from pathlib import Path

import pytest

import coref_plugin
from coref_plugin import CorefError, Document, formats, scoring
from coref_plugin.cli.adapt import verdict
from coref_plugin.cli.main import main
from coref_plugin.training.adapt import data


def sales(count):
    """Other guidelines than the fixture's: only people, and no singletons."""
    things = ["bike", "boat", "shop", "oven", "mill"]
    return [
        Document(f"d{n}", [f"Mira sold her {things[n % 5]} .".split()], [[(0, 0), (2, 2)]])
        for n in range(count)
    ]


def test_it_learns_other_guidelines_and_reports_true_scores(fixture_archive, tmp_path, capsys):
    documents = sales(5)
    for document in documents:
        document.sentences.append("Ivo bought it .".split())
    formats.write(documents, tmp_path / "mine.conll")
    out = tmp_path / "my model"
    options = ["-o", str(out), "--model", str(fixture_archive), "--epochs", "4"]
    assert main(["adapt", str(tmp_path / "mine.conll"), *options]) == 0

    printed = capsys.readouterr()
    assert printed.err == "" and len(printed.out.splitlines()) < 12
    assert "got better" in printed.out
    dev = list(formats.read(out / "dev.jsonl"))
    for when, model in ("before", fixture_archive), ("after", out / "model.tar.gz"):
        predicted = [result.document for result in coref_plugin.load(model).pipe(dev)]
        f1 = scoring.score(dev, predicted, singletons=False)["conll"]
        assert re.search(rf"{when}: +{100 * f1:.1f}\n", printed.out)
    config = json.loads((out / "config.json").read_text())
    assert (config["model"]["singletons"], config["model"]["max_span_width"]) == (False, 10)
    assert config == json.loads(re.sub(r"(?m)^//.*", "", (out / "config.jsonnet").read_text()))


def test_a_model_that_got_worse_is_called_so():
    assert verdict(0.7, 0.65, "general", Path("m")).startswith(
        "The model got worse by 5.0 points. Keep using general"
    )
    assert "did not improve" in verdict(0.7, 0.7001, "general", Path("m"))


@pytest.mark.parametrize(
    ("name", "output", "message"),
    [("plain.txt", "new", "no mention is marked"), ("mine.jsonl", ".", "already holds something")],
)
def test_nothing_is_written_after_a_mistake(tmp_path, monkeypatch, capsys, name, output, message):
    monkeypatch.chdir(tmp_path)
    Path("plain.txt").write_text("Mira ran.")
    formats.write(sales(3), "mine.jsonl")
    assert main(["adapt", name, "-o", output]) == 1
    assert message in capsys.readouterr().err
    assert len(list(tmp_path.iterdir())) == 2


@pytest.mark.parametrize(("count", "held"), [(2, 1), (10, 2), (1000, 50)])
def test_the_split_loses_nothing_and_holds_out_annotated_documents(count, held):
    documents = [*sales(count), Document("bare", [["Hm"]])]
    train, dev = data.hold_out(documents, seed=1)
    assert len(dev) == held and all(document.clusters for document in dev)
    assert sorted(d.id for d in train + dev) == sorted(d.id for d in documents)


def test_a_lone_document_is_cut_between_sentences():
    document = Document("d", [["Ada", "ran"]] * 5, [[(0, 0), (2, 2), (8, 8)], [(3, 3)]])
    (train,), (dev,) = data.hold_out([document], seed=1)
    assert (len(train.sentences), train.clusters) == (4, [[(0, 0), (2, 2)], [(3, 3)]])
    assert (dev.sentences, dev.clusters) == ([["Ada", "ran"]], [[(0, 0)]])
    with pytest.raises(CorefError, match="too little annotation"):
        data.hold_out(sales(1), seed=1)


def test_a_stray_singleton_or_long_span_does_not_set_the_rule():
    stray = Document("stray", [["word"] * 90], [[(0, 89)]])
    assert (data.marks_singletons([*sales(99), stray]), data.span_width([*sales(99), stray])) == (
        False,
        10,
    )
    assert (data.marks_singletons([stray]), data.span_width([stray])) == (True, 180)
