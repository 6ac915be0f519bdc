"""Whether to label the documents that `english` is least sure of, or random ones.

    python benchmarks/ordering.py CORPORA

See domains.py for CORPORA. A document's sureness is the mean confidence of its links.
"""

import argparse
import json
import random
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

from domains import DOMAINS, f1, unlabelled

import coref_plugin
from coref_plugin import Document, Result

LABELLED = 5
SEEDS = (1, 2, 3)


def sureness(result: Result) -> float:
    links = [mention.confidence for cluster in result.clusters for mention in cluster.mentions[1:]]
    return mean(links or [1.0])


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
        scores = list(map(sureness, coref_plugin.load().pipe(unlabelled(pool))))
        order = sorted(range(len(pool)), key=scores.__getitem__)
        report[name] = {
            "least sure": adapted([pool[number] for number in order[:LABELLED]], test),
            "random": [adapted(random.Random(s).sample(pool, LABELLED), test) for s in SEEDS],
        }
    print(json.dumps(report, indent=2))


if __name__ == "__main__":
    main()
