"""Labels LitBank fold 0 and OntoGUM with 1, 3 and all sieves; scores them on dev and test.

    LITBANK_ROOT=... GUM_ROOT=... python benchmarks/weak_labels.py runs/weak

Writes OUT/<setting>/<sieves>/<split>.jsonl, just as `coref label --singletons` would but with
one parse for all settings, and the gold as OUT/<corpus>_gold/<split>.jsonl.
"""

import argparse
import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from coref_plugin import formats, scoring
from coref_plugin.document import Document
from coref_plugin.rules.parsing import load_pipeline, parse, tree
from coref_plugin.rules.sieves import PRESETS
from coref_plugin.rules.teacher import Teacher

# For each corpus, the name and the conventions of each setting.
SETTINGS = {
    "litbank": {"litbank": "litbank", "litbank_default": "ontonotes"},
    "ontogum": {"ontogum": "ontonotes"},
}


def gold(corpus: str, split: str) -> Iterator[Document]:
    if corpus == "litbank":
        yield from formats.read(f"{os.environ['LITBANK_ROOT']}#{split}")
        return
    # OntoGUM's files have neither sentences nor speakers. GUM's have both, over the same tokens.
    root = Path(os.environ["GUM_ROOT"])
    for document in formats.read(f"{root}#{split}"):
        (onto,) = formats.read(root / f"coref/ontogum/conll/{document.id}.conll", merge=True)
        if len(onto.words) != len(document.words):
            raise SystemExit(f"{document.id}: GUM and OntoGUM differ in their tokens")
        yield replace(document, clusters=onto.clusters)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    out = parser.parse_args().out
    pipeline = load_pipeline("en_core_web_sm")
    print("setting, sieves: CoNLL F1 with singletons dropped from the response, from both sides")
    for corpus, settings in SETTINGS.items():
        for split in ("train", "dev", "test"):
            key = list(gold(corpus, split))
            formats.write(key, out / f"{corpus}_gold/{split}.jsonl")
            parses = [tree(parse(document, pipeline)) for document in key]
            for name, conventions in settings.items():
                for sieves in PRESETS:
                    teacher = Teacher(sieves, conventions, singletons=True)
                    labelled = [teacher._label_parsed(*pair).document for pair in zip(key, parses)]
                    formats.write(labelled, out / name / sieves / f"{split}.jsonl")
                    if split != "train":
                        response, both = (
                            100 * scoring.score(key, labelled, singletons=protocol)["conll"]
                            for protocol in ("drop-predicted", "drop")
                        )
                        print(f"{name} {split}, {sieves}: {response:.1f} {both:.1f}", flush=True)


if __name__ == "__main__":
    main()
