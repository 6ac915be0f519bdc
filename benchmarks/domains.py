"""Two domains that no bundled model has seen, each as a pool to adapt on and a set to score.

CORPORA holds enron (dev/*.conll of github.com/paragdakle/emailcoref) and craft (as `jsonl`).
"""

from dataclasses import replace
from itertools import islice
from pathlib import Path

from excerpts import excerpts

import coref_plugin
from coref_plugin import Document, formats
from coref_plugin.scoring import score

Split = tuple[list[Document], list[Document]]


def mail(corpora: Path) -> Split:
    """Every third thread, and the others."""
    threads = list(formats.read(corpora / "enron" / "dev", "conll", merge=True))
    return threads[::3], [thread for number, thread in enumerate(threads) if number % 3]


def biomedicine(corpora: Path) -> Split:
    """The first 400 words of each train article, and three such runs of each dev article."""

    def runs(split: str, count: int) -> list[Document]:
        articles = formats.read(corpora / "craft" / f"{split}.jsonl", merge=True)
        return [run for article in articles for run in islice(excerpts(article, 400), count)]

    return runs("train", 1), runs("dev", 3)


DOMAINS = {"Enron": mail, "CRAFT": biomedicine}


def unlabelled(documents: list[Document]) -> list[Document]:
    return [replace(document, clusters=[]) for document in documents]


def f1(model: str | Path, gold: list[Document]) -> float:
    """Without singletons."""
    found = [result.document for result in coref_plugin.load(model).pipe(unlabelled(gold))]
    return round(100 * score(gold, found, singletons=False)["conll"], 1)
