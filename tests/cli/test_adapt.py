import json
import re
from pathlib import Path

import pytest
from reading import sales

import coref_plugin
from coref_plugin import Adaptation, formats, scoring
from coref_plugin.cli.adapt import verdict
from coref_plugin.cli.main import main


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


def test_it_lists_the_texts_that_are_still_unlabelled(fixture_archive, tmp_path, capsys):
    formats.write(sales(5), tmp_path / "mine.jsonl")
    (tmp_path / "texts").mkdir()
    texts = {"done": "Mira sold her bike in 0.", "empty": ".", "new": "Mira sold her oven in 9."}
    for name, text in texts.items():
        (tmp_path / f"texts/{name}.txt").write_text(text)
    options = ["-o", f"{tmp_path}/out", "--model", str(fixture_archive), "--epochs", "4"]
    command = ["adapt", f"{tmp_path}/mine.jsonl", *options, "--unlabelled"]
    assert main([*command, f"{tmp_path}/missing"]) != 0 and not (tmp_path / "out").exists()
    assert main([*command, f"{tmp_path}/texts"]) == 0
    assert (tmp_path / "out/to_label.txt").read_text() == "new\nempty\n"
    assert "to_label.txt" in capsys.readouterr().out


def test_the_verdict_says_what_the_scores_allow():
    def said(after, interval, documents):
        return verdict(Adaptation(Path("m"), 0.7, after, interval, documents), "general")

    assert said(0.65, (-0.08, -0.02), 9) == (
        "The model got worse by 5.0 points. Keep using general, or add documents and check their "
        "labels.\nThe 95% interval of the gain is -8.0 to -2.0 points."
    )
    assert "did not improve" in said(0.7001, None, 1)
    assert "too small to tell" in said(0.75, (-0.01, 0.1), 9)
    assert "too small to tell" in said(0.75, (0.04, 0.06), 2)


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
