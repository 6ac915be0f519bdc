"""How many of resolved text's replacements are right, and how many pronouns it replaces.

    python benchmarks/replacements.py CORPORA --split test

CORPORA holds gum and wikicoref. A replacement is right if the pronoun's gold cluster has a mention
that ends where the name does, appositions and relative clauses aside. "unmarked" is the share that
count as wrong because the gold has the pronoun in no cluster. The calibration error is the mean gap
between a replacement's confidence and the share that is right, over ten bins, with all replaced.
"""

import argparse
import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from statistics import mean
from typing import NamedTuple

import coref_plugin
from coref_plugin import Document, Result, formats
from coref_plugin.text.english.names import core
from coref_plugin.text.english.words import is_a
from coref_plugin.text.spans import with_text


class Judgement(NamedTuple):
    confidence: float
    is_right: bool
    is_unmarked: bool


def judged(gold: Document, result: Result, least: float | None) -> Iterator[Judgement]:
    text, rewriter = result.text, result._rewriter(False, False, least)
    ends = {}
    for cluster in with_text(gold).char_clusters:
        own = {core(text, span)[1] for span in cluster}
        ends |= {start: own for start, end in cluster if is_a(text[start:end], "replaceable")}
    offsets = result._spaced.offsets
    confidences = {offsets[a][0]: p for (a, b), p in result._name_confidences.items() if a == b}
    entity_of = {start: entity for (start, _), entity in rewriter.entity_of.items()}
    for edit in rewriter.edits(0, len(text)):
        name = core(text, rewriter.names[entity_of[edit.start]])
        is_right = name[1] in ends.get(edit.start, ())
        yield Judgement(confidences.get(edit.start, 1.0), is_right, edit.start not in ends)


def figures(pairs: list[tuple[Document, Result]], thresholds: list[float]) -> dict:
    pronouns = sum(is_a(word, "replaceable") for gold, _ in pairs for word in gold.words)
    report: dict = {}
    for least in [None, *thresholds, 0.0]:
        made = [each for pair in pairs for each in judged(*pair, least)]
        report["default" if least is None else str(least)] = {
            "right": round(100 * mean(each.is_right for each in made), 1),
            "unmarked": round(100 * mean(each.is_unmarked for each in made), 1),
            "replaced": round(100 * len(made) / pronouns, 1),
        }
    bins = defaultdict(list)
    for confidence, right, _ in made:
        bins[min(int(10 * confidence), 9)].append(confidence - right)
    error = sum(abs(sum(gaps)) for gaps in bins.values()) / len(made)
    return report | {"calibration error": round(100 * error, 1)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--model", default="english")
    parser.add_argument("--split", choices=["dev", "test"], default="dev")
    parser.add_argument("--thresholds", type=float, nargs="*", default=[])
    args = parser.parse_args()
    resolver, report = coref_plugin.load(args.model), {}
    corpora = {"GUM": (f"{args.corpora / 'gum'}#{args.split}", "corefud")}
    if args.split == "test":
        corpora["WikiCoref"] = args.corpora / "wikicoref", "conll"
    for name, place in corpora.items():
        gold = list(formats.read(*place))
        results = resolver.pipe(replace(document, clusters=[]) for document in gold)
        report[name] = figures(list(zip(gold, results)), args.thresholds)
    print(json.dumps(report, indent=2))


if __name__ == "__main__":
    main()
