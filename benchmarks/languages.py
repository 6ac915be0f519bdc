"""CoNLL F1 without singletons in each language, on whole documents, as `load()` runs a model.

    python benchmarks/languages.py LANGUAGES_ROOT --split test

LANGUAGES_ROOT holds what language_splits.py writes.
"""

import argparse
import json
from dataclasses import replace
from pathlib import Path
from statistics import mean

import coref_plugin
from coref_plugin import formats
from coref_plugin.scoring import score


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("root", type=Path)
    parser.add_argument("--model", default="multilingual")
    parser.add_argument("--split", choices=["dev", "test"], default="dev")
    parser.add_argument("--device", default="cpu")
    args = parser.parse_args()

    resolver = coref_plugin.load(args.model, device=args.device)
    report = {}
    for path in sorted(args.root.glob(f"*/{args.split}.jsonl")):
        gold = list(formats.read(path))
        results = resolver.pipe(replace(document, clusters=[]) for document in gold)
        f1 = score(gold, [result.document for result in results], singletons=False)["conll"]
        words = sum(len(document.words) for document in gold)
        report[path.parent.name] = {
            "documents": len(gold),
            "words": words,
            "F1": round(100 * f1, 1),
        }
    report["mean"] = {"F1": round(mean(row["F1"] for row in report.values()), 1)}
    print(json.dumps(report, indent=2))


if __name__ == "__main__":
    main()
