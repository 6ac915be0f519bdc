"""How many of resolved text's replacements are right, and how many pronouns it replaces.

    python benchmarks/replacements.py CORPORA --split test

CORPORA holds gum and wikicoref. A replacement is right if the pronoun's gold cluster has a mention
that ends where the name does, appositions and relative clauses aside. Of those that count as wrong,
"unmarked" have the pronoun in no gold cluster, and "elsewhere" have it in one with the name's very
words in another place. Both are shares of all replacements.

A link is right if the gold joins its mention to an earlier one of its cluster. The calibration
error is the mean gap between the links' `confidence` and the share that is right, over ten bins.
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
    start: int
    is_right: bool
    is_unmarked: bool
    is_elsewhere: bool


def judged(gold: Document, result: Result, least: float | None) -> Iterator[Judgement]:
    text, rewriter = result.text, result._rewriter(False, False, least)
    cores = {}
    for cluster in with_text(gold).char_clusters:
        own = [core(text, span) for span in cluster]
        cores |= {start: own for start, end in cluster if is_a(text[start:end], "replaceable")}
    entity_of = {start: entity for (start, _), entity in rewriter.entity_of.items()}
    for edit in rewriter.edits(0, len(text)):
        name = core(text, rewriter.names[entity_of[edit.start]])
        own = cores.get(edit.start, [])
        is_right = any(end == name[1] for _, end in own)
        has_words = any(text[start:end] == text[slice(*name)] for start, end in own)
        yield Judgement(edit.start, is_right, not own, has_words and not is_right)


def links(gold: Document, result: Result) -> Iterator[tuple[float, bool]]:
    """The confidence of each, and whether it is right."""
    entity_of = {span: entity for entity, each in enumerate(gold.clusters) for span in each}
    for cluster in result.clusters:
        entities = [entity_of.get((mention.first, mention.last)) for mention in cluster]
        for at, entity in enumerate(entities[1:], 1):
            yield cluster.mentions[at].confidence, entity is not None and entity in entities[:at]


def calibration_error(pairs: list[tuple[Document, Result]]) -> float:
    bins = defaultdict(list)
    for confidence, is_right in (each for pair in pairs for each in links(*pair)):
        bins[min(int(10 * confidence), 9)].append(confidence - is_right)
    return sum(abs(sum(gaps)) for gaps in bins.values()) / sum(map(len, bins.values()))


def figures(pairs: list[tuple[Document, Result]], thresholds: list[float]) -> dict:
    pronouns = sum(is_a(word, "replaceable") for gold, _ in pairs for word in gold.words)
    report: dict = {}
    for least in [None, *thresholds, 0.0]:
        made = [each for pair in pairs for each in judged(*pair, least)]
        report["default" if least is None else str(least)] = {
            "right": round(100 * mean(each.is_right for each in made), 1),
            "unmarked": round(100 * mean(each.is_unmarked for each in made), 1),
            "elsewhere": round(100 * mean(each.is_elsewhere for each in made), 1),
            "replaced": round(100 * len(made) / pronouns, 1),
        }
    return report | {"calibration error": round(100 * calibration_error(pairs), 1)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--model", default="english")
    parser.add_argument("--runtime", default="auto")
    parser.add_argument("--split", choices=["dev", "test"], default="dev")
    parser.add_argument("--thresholds", type=float, nargs="*", default=[])
    args = parser.parse_args()
    resolver, report = coref_plugin.load(args.model, runtime=args.runtime), {}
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
