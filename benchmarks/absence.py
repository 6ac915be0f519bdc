"""Whether a main character is still the same entity after a long absence, in English.

    python benchmarks/absence.py LITBANK_ROOT --model literature

Each dev document of fold 0 is cut in two, and other novels are put between the halves. Its largest
gold entity has come back if the cluster that holds most of its mentions is the same in both halves.
"""

import argparse
import json
from itertools import chain
from pathlib import Path

from excerpts import excerpts

from coref_plugin import formats
from coref_plugin.document import Document, Span
from coref_plugin.modules.memory import Eviction
from coref_plugin.training import archives

Halves = tuple[set[Span], set[Span]]


def interrupted(document: Document, interlude: list[list[str]]) -> tuple[Document, Halves]:
    """The longer text, and the main character's mentions in each half of it."""
    middle = len(document.sentences) // 2
    before, after = document.sentences[:middle], document.sentences[middle:]
    cut, gap = sum(map(len, before)), sum(map(len, interlude))
    main = max(document.clusters, key=len)
    early = {span for span in main if span[0] < cut}
    late = {(first + gap, last + gap) for first, last in main if first >= cut}
    return Document(document.id, before + interlude + after), (early, late)


def came_back(predicted: Document, halves: Halves) -> bool:
    early, late = (max(predicted.clusters, key=lambda c: len(half & set(c))) for half in halves)
    return early is late


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("litbank", type=Path)
    parser.add_argument("--model", default="literature")
    parser.add_argument("--words", type=int, default=8000)
    args = parser.parse_args()

    others = formats.read(f"{args.litbank}#train", "litbank")
    novels = Document("others", list(chain.from_iterable(text.sentences for text in others)))
    interlude = next(excerpts(novels, args.words)).sentences
    dev = list(formats.read(f"{args.litbank}#dev", "litbank"))
    model = archives.load(args.model).model
    report = {}
    for name, gap, eviction in [
        ("no absence", [], model.eviction),
        ("the model's own eviction", interlude, model.eviction),
        ("unbounded", interlude, Eviction()),
        ("the paper's eviction", interlude, Eviction(singleton_idle=600, entity_idle=1200)),
    ]:
        model.eviction = eviction
        cases = [case for case in (interrupted(text, gap) for text in dev) if all(case[1])]
        predicted = model([text for text, _ in cases])["predictions"]
        back = sum(came_back(text, halves) for text, (_, halves) in zip(predicted, cases))
        report[name] = f"{back} of {len(cases)}"
    print(json.dumps(report, indent=2))


if __name__ == "__main__":
    main()
