"""What `english` gains from adapting to its own labels for a new domain's raw text.

    python benchmarks/self_training.py CORPORA

See domains.py for CORPORA. No gold label is trained on, or chooses an epoch.
"""

import argparse
import json
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from domains import DOMAINS, f1, unlabelled

import coref_plugin
from coref_plugin import Document
from coref_plugin.formats.clusters import merged
from coref_plugin.rules.teacher import Teacher

PRECISE = ["speaker", "exact_string", "relaxed_string", "precise_constructs", "strict_head_a"]


def student(labelled: list[Document], test: list[Document]) -> float:
    with TemporaryDirectory() as folder:
        settings = {"conventions": "ontonotes", "epochs": 3, "slim": True, "quiet": True}
        return f1(coref_plugin.adapt(labelled, folder, **settings).archive, test)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    corpora, rules, report = parser.parse_args().corpora, Teacher(PRECISE), {}
    for name, domain in DOMAINS.items():
        pool, test = domain(corpora)
        own = [result.document for result in coref_plugin.load().pipe(unlabelled(pool))]
        both = [
            replace(each, clusters=merged(each.clusters + rules.label(each).document.clusters))
            for each in own
        ]
        report[name] = {
            "raw words": sum(len(document.words) for document in pool),
            "english": f1("english", test),
            "its own labels": student(own, test),
            "and the precise sieves'": student(both, test),
        }
    print(json.dumps(report, indent=2))


if __name__ == "__main__":
    main()
