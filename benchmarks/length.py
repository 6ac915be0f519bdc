"""Peak memory and time a word against a document's length, in prediction and in training.

    python benchmarks/length.py LITBANK_ROOT OPENBOEK_FOLDER --model literature

Prediction reads LitBank's texts as one raw text. Training takes steps on the longest OpenBoek
text and on its beginning. Each measurement has a process of its own, and the peak is that of the
whole process.
"""

import argparse
import json
import multiprocessing
import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from itertools import chain
from pathlib import Path
from typing import Any

from excerpts import excerpts

import coref_plugin
from coref_plugin import formats
from coref_plugin.document import Document


def beginning(document: Document, words: int) -> Document:
    return next(excerpts(document, words))


def predict(archive: str, runtime: str, document: Document) -> float:
    resolver = coref_plugin.load(archive, runtime=runtime)
    text = " ".join(document.words)
    resolver(text[:2000])
    start = time.perf_counter()
    assert resolver(text).clusters
    return time.perf_counter() - start


def train(archive: str, document: Document) -> float:
    import torch

    from coref_plugin.training import archives

    model: Any = archives.load(archive).model
    start = time.perf_counter()
    optimizer = torch.optim.AdamW(p for p in model.parameters() if p.requires_grad)
    for _ in range(2):  # the second has the optimiser's state, and reads from the cache
        model.train()([document])["loss"].backward()
        optimizer.step()
        optimizer.zero_grad()
    return time.perf_counter() - start


def measure(archive: str, runtime: str | None, document: Document) -> dict[str, float]:
    """Predict with `runtime`, or train if it is None."""
    seconds = predict(archive, runtime, document) if runtime else train(archive, document)
    words = sum(map(len, document.sentences))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return {
        "words": words,
        "ms_per_word": round(1000 * seconds / words, 4),
        "peak_mb": round(peak / (1e6 if sys.platform == "darwin" else 1e6 / 1024)),
    }


def apart(archive: str, runtime: str | None, document: Document) -> dict[str, float]:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(measure, archive, runtime, document).result()


def compare(archive: str, runtime: str | None, text: Document, *sizes: int) -> dict[str, Any]:
    short, long = (apart(archive, runtime, beginning(text, words)) for words in sizes)
    ratios = {key: round(long[key] / short[key], 3) for key in short}
    return {"short": short, "long": long, "long_over_short": ratios}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("litbank", type=Path)
    parser.add_argument("openboek", type=Path)
    parser.add_argument("--model", default="literature")
    parser.add_argument("--runtime", default="int8")
    parser.add_argument("--only", choices=["prediction", "training"])
    args = parser.parse_args()

    report = {}
    if args.only != "training":
        texts = formats.read(args.litbank, "litbank")
        book = Document("book", list(chain.from_iterable(text.sentences for text in texts)))
        apart(args.model, args.runtime, beginning(book, 500))  # converts to int8 if need be
        report["prediction"] = compare(args.model, args.runtime, book, 20_000, 200_000)
    if args.only != "prediction":
        novel = max(formats.read(args.openboek, "conll"), key=lambda text: len(text.words))
        report["training"] = compare(args.model, None, novel, 2_000, 17_000)
    print(json.dumps(report, indent=2))


if __name__ == "__main__":
    main()
