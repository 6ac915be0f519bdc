"""Fits the weights of `coref_plugin/text/english/calibration.py`.

    python benchmarks/calibration.py CORPORA

The long texts are those of GUM that no bundled model has trained on, test aside: dev, and the
genres of train that are for non-commercial use only. The short ones are those of short_texts.txt. A
replacement counts as right here if the gold has the name's very words anywhere in its entity. The
log losses are cross-validated, in five folds by document or kind of short text.
"""

import argparse
import json
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy
from more_itertools import map_reduce
from replacements import judged
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold, cross_val_score
from templates import cases

import coref_plugin
from coref_plugin import Document, Result, formats
from coref_plugin.text.english.calibration import Evidence, evidence
from coref_plugin.text.english.chains import name_confidences
from coref_plugin.text.tokenise import tokenise

UNSEEN_GENRES = "essay", "fiction", "letter", "podcast", "whow"


def long_texts(gum: Path) -> Iterator[Document]:
    yield from formats.read(f"{gum}#dev", "corefud")
    train = formats.read(f"{gum}#train", "corefud")
    yield from (each for each in train if each.id.split("_")[1] in UNSEEN_GENRES)


def short_texts() -> Iterator[Document]:
    for case in cases(Path(__file__).with_name("short_texts.txt"), draws=5):
        entities = map_reduce(case.marks, lambda mark: mark[0] or mark, lambda mark: mark[1:])
        yield tokenise(case.text, id=case.kind, char_clusters=list(entities.values()))


def examples(gold: Document, result: Result, partial: bool) -> Iterator[tuple[Evidence, bool]]:
    """A `partial` gold says nothing of the pronouns that it leaves unmarked."""
    signs_at = {}
    for cluster in result.clusters:
        slices = [(mention.start, mention.end) for mention in cluster]
        links = [mention.confidence for mention in cluster]
        chains = name_confidences(result.text, slices, links)
        for at, signs in evidence(result.text, slices, chains):
            signs_at.setdefault(slices[at][0], signs)
    for each in judged(gold, result, least=1e-9):
        if each.start in signs_at and not (partial and each.is_unmarked):
            yield signs_at[each.start], each.is_right or each.is_elsewhere


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--model", default="english")
    args = parser.parse_args()
    resolver = coref_plugin.load(args.model)
    rows = [
        (*example, gold.id)
        for texts, partial in [(long_texts(args.corpora / "gum"), False), (short_texts(), True)]
        for gold in texts
        for example in examples(gold, resolver(replace(gold, clusters=[])), partial)
    ]
    signs, right, sources = map(numpy.array, zip(*rows))
    regression = LogisticRegression(fit_intercept=False)

    def log_loss(columns: numpy.ndarray) -> float:
        settings = {"groups": sources, "cv": GroupKFold(5), "scoring": "neg_log_loss"}
        return round(-cross_val_score(regression, columns, right, **settings).mean(), 3)

    weights = regression.fit(signs, right).coef_[0].round(2).tolist()
    report = {
        "replacements": len(rows),
        "weights": Evidence(*weights)._asdict(),
        "log loss": {"the chain alone": log_loss(signs[:, [0, -1]]), "all": log_loss(signs)},
    }
    print(json.dumps(report, indent=2))


if __name__ == "__main__":
    main()
