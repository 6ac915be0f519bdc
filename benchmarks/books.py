"""Who is who over whole novels.

    python benchmarks/books.py CORPORA --model english

CORPORA holds pdnc (the Project Dialogism Novel Corpus) and animal_farm (Guo et al. 2023).
A predicted entity stands for the character whose names it has most often. The first 2,000 words
of each novel are not scored, as LitBank has some of them.
"""

import argparse
import csv
import json
import re
from ast import literal_eval
from bisect import bisect_right
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path

import coref_plugin
from coref_plugin import Cluster, Resolver, Result, formats
from coref_plugin.scoring import score

NOVELS = ("Emma", "TheSignOfTheFour", "ARoomWithAView", "DaisyMiller")
GENDERS = {"M": {"he", "him", "his", "himself"}, "F": {"she", "her", "hers", "herself"}}
KINDS = {"you": {"you", "your", "yours", "yourself"}, "he, she": GENDERS["M"] | GENDERS["F"]}
FIRST_PERSON = re.compile(r"\b(I|[Mm]e|[Mm]y)\b")


def rows(path: Path) -> list[dict[str, str]]:
    with open(path, encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


class Novel:
    def __init__(self, folder: Path) -> None:
        self.text = (folder / "novel_text.txt").read_text("utf-8")
        self.quotations = rows(folder / "quotation_info.csv")
        people = rows(folder / "character_info.csv")
        self.gender = {row["Main Name"]: row["Gender"] for row in people}
        self.named = {
            alias.lower(): row["Main Name"]
            for row in people
            for alias in [*literal_eval(row["Aliases"]), row["Main Name"]]
        }
        self.start = list(re.finditer(r"\S+", self.text))[2000].start()

    def character(self, cluster: Cluster) -> str | None:
        names = (re.sub(r"['’]s$", "", " ".join(m.text.lower().split())) for m in cluster)
        votes = Counter(filter(None, map(self.named.get, names)))
        return max(votes, key=votes.__getitem__, default=None)

    def pronouns(self) -> dict[str, dict[int, str]]:
        """For each kind, where its pronouns start, and the one character that each stands for."""
        found: dict[str, dict[int, str]] = defaultdict(dict)
        for row in self.quotations:
            for start, end in literal_eval(row["quoteByteSpans"]):
                for word in FIRST_PERSON.finditer(self.text, start, end):
                    found["I, me, my"][word.start()] = row["speaker"]
                found["speakers"][start] = row["speaker"]
            columns = ("mentionTextsList", "mentionSpansList", "mentionEntitiesList")
            for part in zip(*(literal_eval(row[column]) for column in columns)):
                for word, (start, _), people in zip(*part):
                    for kind, words in KINDS.items():
                        if word.lower() in words and len(people) == 1:
                            found[kind][start] = people[0]
        return found

    def scores(self, result: Result) -> dict[str, float]:
        characters = [(cluster, self.character(cluster)) for cluster in result.clusters]
        who = {m.start: name for cluster, name in characters for m in cluster if m.first == m.last}
        of_first = {cluster.mentions[0]: name for cluster, name in characters}
        starts = [quotation.start for quotation in result.quotations]

        def speaker(position: int) -> str | None:
            quotation = result.quotations[bisect_right(starts, position) - 1] if starts else None
            is_inside = quotation and quotation.start <= position < quotation.end
            return (
                of_first.get(quotation.speaker.mentions[0])
                if is_inside and quotation.speaker
                else None
            )

        scores = {}
        for kind, gold in sorted(self.pronouns().items()):
            answer = speaker if kind == "speakers" else who.get
            right = [
                answer(start) == self.named.get(name.lower(), name)
                for start, name in gold.items()
                if self.start <= start < len(result.text)
            ]
            scores[kind] = round(100 * sum(right) / len(right), 1)
        largest = sorted(characters, key=lambda pair: -len(pair[0]))[:12]
        return scores | {"other gender": sum(self._of_other_gender(*pair) for pair in largest)}

    def _of_other_gender(self, cluster: Cluster, name: str | None) -> int:
        counts = {key: sum(m.text.lower() in own for m in cluster) for key, own in GENDERS.items()}
        return sum(counts.values()) - counts.get(self.gender.get(name, ""), max(counts.values()))


def animal_farm(resolver: Resolver, corpora: Path, conventions: str | None) -> dict[str, float]:
    """With gold mentions."""
    (gold,) = formats.read(corpora / "animal_farm" / "animal_farm_anno.conll", merge=True)
    bare = replace(gold, clusters=[])
    found = resolver(bare, mentions=gold.mentions, singletons=True, conventions=conventions)
    f1 = score([gold], [found.document])["conll"]
    return {"CoNLL F1": round(100 * f1, 1), "entities": len(found.clusters)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--model", default="english")
    parser.add_argument("--conventions", help="by default, the model's own")
    parser.add_argument("--only", nargs="+", default=[*NOVELS, "AnimalFarm"])
    args = parser.parse_args()
    resolver, report = coref_plugin.load(args.model), {}
    for name in args.only:
        if name == "AnimalFarm":
            report[name] = animal_farm(resolver, args.corpora, args.conventions)
        else:
            novel = Novel(args.corpora / "pdnc" / name)
            report[name] = novel.scores(resolver(novel.text, conventions=args.conventions))
    print(json.dumps(report, indent=2))


if __name__ == "__main__":
    main()
