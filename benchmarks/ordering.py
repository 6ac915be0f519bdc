"""Whether to label the documents that `english` is least sure of, or random ones.

    python benchmarks/ordering.py CORPORA

See domains.py for CORPORA.
"""

import argparse
import json
import random
from pathlib import Path
from tempfile import TemporaryDirectory

from domains import DOMAINS, f1, unlabelled

import coref_plugin
from coref_plugin import Document
from coref_plugin.training.adapt.ordering import least_sure_first

LABELLED = 5
SEEDS = (1, 2, 3)


def adapted(labelled: list[Document], test: list[Document]) -> dict[str, float]:
    with TemporaryDirectory() as folder:
        settings = {"conventions": "ontonotes", "epochs": 8, "slim": True, "quiet": True}
        archive = coref_plugin.adapt(labelled, folder, **settings).archive
        return {"words": sum(len(each.words) for each in labelled), "F1": f1(archive, test)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    corpora, report = parser.parse_args().corpora, {}
    for name, domain in DOMAINS.items():
        pool, test = domain(corpora)
        chosen = least_sure_first(coref_plugin.load().pipe(unlabelled(pool)))[:LABELLED]
        by_id = {document.id: document for document in pool}
        report[name] = {
            "least sure": adapted([by_id[id] for id in chosen], test),
            "random": [adapted(random.Random(s).sample(pool, LABELLED), test) for s in SEEDS],
        }
    print(json.dumps(report, indent=2))


if __name__ == "__main__":
    main()
