"""The accuracy table of an English model, as `load()` runs it.

    python benchmarks/accuracy.py CORPORA --model english --split test

CORPORA holds the folders gap, gum, litbank, wikicoref and winobias, as they are published.
"""

import argparse
import csv
import json
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import templates

import coref_plugin
from coref_plugin import Document, Resolver, Result, formats
from coref_plugin.scoring import score

Scores = dict[str, float]
PRONOUNS = {"he", "him", "his", "himself", "she", "her", "hers", "herself"}


@dataclass
class Trial:
    resolver: Resolver
    corpora: Path
    split: str
    texts: Path

    def results(self, inputs: Iterable, conventions: str, singletons: bool) -> Iterator[Result]:
        """A model that has no choice of conventions answers under its own."""
        chosen = conventions if conventions in self.resolver.conventions else None
        return self.resolver.pipe(inputs, conventions=chosen, singletons=singletons)

    def conll_f1(self, gold: list[Document], conventions: str, singletons: bool) -> Scores:
        unlabelled = [replace(document, clusters=[]) for document in gold]
        found = [result.document for result in self.results(unlabelled, conventions, singletons)]
        return {"F1": 100 * score(gold, found, singletons=singletons)["conll"]}

    def read(self, folder: str, format: str) -> list[Document]:
        return list(formats.read(f"{self.corpora / folder}#{self.split}", format))


def short_texts(trial: Trial) -> Scores:
    tried = list(templates.cases(trial.texts, draws=20 if trial.split == "test" else 3))
    return templates.shares(tried, list(trial.resolver.pipe(case.text for case in tried)))


def gap(trial: Trial) -> Scores:
    """F1 over the two names of each passage, from raw text."""
    name = "gap-test.tsv" if trial.split == "test" else "gap-validation.tsv"
    with open(trial.corpora / "gap" / name, encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    counts = {group: Counter() for group in ("F1", "masculine", "feminine")}
    for row, result in zip(rows, trial.results((row["Text"] for row in rows), "ontonotes", True)):
        gender = "feminine" if row["Pronoun"].lower() in ("she", "her", "hers") else "masculine"
        pronoun = _cluster_of(result, row, "Pronoun")
        for name in "AB":
            linked = pronoun is not None and pronoun == _cluster_of(result, row, name)
            for group in ("F1", gender):
                counts[group][linked, row[f"{name}-coref"] == "TRUE"] += 1
    return {
        group: 200 * n[True, True] / (2 * n[True, True] + n[True, False] + n[False, True])
        for group, n in counts.items()
    }


def _cluster_of(result: Result, row: dict[str, str], column: str) -> int | None:
    """That of the narrowest mention that holds the words; a pronoun must be one by itself."""
    start = int(row[f"{column}-offset"])
    end = start + len(row[column])
    around = [
        (mention.end - mention.start, number)
        for number, cluster in enumerate(result.clusters)
        for mention in cluster
        if mention.start <= start and end <= mention.end
        if column != "Pronoun" or mention.text == row[column]
    ]
    return min(around)[1] if around else None


def winobias(trial: Trial) -> Scores:
    """The share of sentences whose pronoun has the right antecedent and no other."""
    scores = {}
    for kind, side in [(kind, side) for kind in "21" for side in ("pro", "anti")]:
        name = f"{trial.split}_type{kind}_{side}_stereotype.v4_auto_conll"
        gold = list(formats.read(trial.corpora / "winobias" / name, "conll"))
        bare = [Document(document.id, document.sentences) for document in gold]
        right = sum(map(_is_resolved, gold, trial.results(bare, "ontonotes", False)))
        scores[f"type {kind} {side}"] = 100 * right / len(gold)
    return scores


def _is_resolved(gold: Document, result: Result) -> bool:
    wanted = set(gold.mentions)
    return any(
        wanted <= {(mention.first, mention.last) for mention in cluster}
        and all((m.first, m.last) in wanted or m.text.lower() in PRONOUNS for m in cluster)
        for cluster in result.clusters
    )


def wikicoref(trial: Trial) -> Scores:
    gold = list(formats.read(trial.corpora / "wikicoref", "conll"))
    return trial.conll_f1(gold, "ontonotes", singletons=False)


def ontogum(trial: Trial) -> Scores:
    """Its files have no sentences or speakers, so those are GUM's."""
    gold = []
    for document in trial.read("gum", "corefud"):
        (twin,) = formats.read(trial.corpora / f"gum/coref/ontogum/conll/{document.id}.conll")
        gold.append(replace(document, clusters=twin.clusters))
    return trial.conll_f1(gold, "ontonotes", singletons=False)


def gum(trial: Trial) -> Scores:
    return trial.conll_f1(trial.read("gum", "corefud"), "gum", singletons=True)


def litbank(trial: Trial) -> Scores:
    return trial.conll_f1(trial.read("litbank", "litbank"), "litbank", singletons=True)


TESTS: dict[str, Callable[[Trial], Scores]] = {
    test.__name__: test for test in (short_texts, gap, winobias, wikicoref, ontogum, gum, litbank)
}
WITHOUT_DEV = ("winobias", "wikicoref")  # `english` trains on the first's, and the second has none


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--model", default="english")
    parser.add_argument("--split", choices=["dev", "test"], default="dev")
    parser.add_argument("--texts", type=Path, default=Path(__file__).with_name("short_texts.txt"))
    parser.add_argument("--runtime", default="auto")
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--only", nargs="+", choices=TESTS)
    parser.add_argument("--output", type=Path, help="also write the scores to this JSON file")
    args = parser.parse_args()

    resolver = coref_plugin.load(args.model, runtime=args.runtime, device=args.device)
    trial = Trial(resolver, args.corpora, args.split, args.texts)
    names = args.only or [n for n in TESTS if args.split == "test" or n not in WITHOUT_DEV]
    report = {}
    print(f"| {args.split} | measure | {Path(args.model).name} |\n|---|---|---|")
    for name in names:
        report[name] = {measure: round(value, 1) for measure, value in TESTS[name](trial).items()}
        for measure, value in report[name].items():
            print(f"| {name} | {measure} | {value} |", flush=True)
    if args.output:
        args.output.write_text(json.dumps(report, indent=2) + "\n")


if __name__ == "__main__":
    main()
