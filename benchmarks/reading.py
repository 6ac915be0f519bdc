"""How reading scales, and the memory that training on a corpus of PreCo's size takes.

    python benchmarks/reading.py scaling
    python benchmarks/reading.py layouts
    python benchmarks/reading.py preco

All generate their data. `scaling` gives CPU time and peak memory for ten times the input, as
ratios. `layouts` gives that of time for each kind of raw text, and reading's share of prediction.
`preco` runs `allennlp train` with fixtures/experiment.jsonnet, from the repository's root.
"""

import argparse
import json
import logging
import random
import resource
import subprocess
import sys
import tempfile
import textwrap
import time
import tracemalloc
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path

import coref_plugin
from coref_plugin import formats
from coref_plugin.document import Document

SENTENCE = 16
VOCABULARY = 50_000
SAID = (
    "I told Mira that the office would close in week {n}, and she asked whether you knew. Her "
    "brother had already sold his share of the mill, although nobody at the harbour believed it."
)
# One paragraph or turn of each kind of file, by its suffix.
LAYOUTS = {
    "prose.txt": SAID + "\n\n",
    "typeset.txt": textwrap.fill(SAID, 60).replace("ffi", "\ufb03").replace("harb", "har-\r\nb")
    + "\n\n",
    "notes.md": "## Week {n}\n\n- "
    + SAID.replace("Mira", "**[Mira](m.md)**")
    + "\n\n```\nx\n```\n",
    "chat.txt": "[10:02] {who}: " + SAID + "\n",
    "thread.eml": "From: {who} <{who}@example.org>\nTo: Cy\nSubject: mill\n\n> " + SAID + "\n\n",
    "talk.vtt": "00:01.000 --> 00:02.000\n<v {who}>" + SAID + "\n\n",
}


def generated(count: int, sentences: int = 21) -> Iterator[Document]:
    """Words by Zipf's law, and five mentions a sentence, of which about half are singletons."""
    draw = random.Random(0)
    vocabulary = [
        "".join(draw.choices("aeioulmnrst", k=draw.randint(2, 8))) for _ in range(VOCABULARY)
    ]
    weights = list(accumulate(1 / rank for rank in range(1, VOCABULARY + 1)))
    for number in range(count):
        words = [
            draw.choices(vocabulary, cum_weights=weights, k=SENTENCE - 1) + ["."]
            for _ in range(sentences)
        ]
        clusters: list[list[tuple[int, int]]] = []
        for sentence in range(sentences):
            for first in range(sentence * SENTENCE, (sentence + 1) * SENTENCE - 1, 3):
                span = first, first + draw.randrange(3)
                if clusters and draw.random() < 0.4:
                    draw.choice(clusters[-20:]).append(span)
                else:
                    clusters.append([span])
        yield Document(f"document_{number}", words, clusters)


def write(documents: Iterator[Document], path: Path, format: str) -> None:
    if format in formats.WRITABLE:
        formats.write(documents, path, format)
        return
    with path.open("w") as file:
        for document in documents:
            value = as_preco(document) if format == "preco" else as_text(document)
            file.write(json.dumps({"id": document.id, **value}) + "\n")


def as_preco(document: Document) -> dict[str, object]:
    clusters = [
        [[first // SENTENCE, first % SENTENCE, last % SENTENCE + 1] for first, last in cluster]
        for cluster in document.clusters
    ]
    return {"sentences": document.sentences, "mention_clusters": clusters}


def as_text(document: Document) -> dict[str, object]:
    starts = list(accumulate((len(word) + 1 for word in document.words), initial=0))
    clusters = [
        [[starts[a], starts[b + 1] - 1] for a, b in cluster] for cluster in document.clusters
    ]
    return {"text": " ".join(document.words), "char_clusters": clusters}


def cost(path: Path, format: str | None, memory: bool) -> tuple[float, int]:
    """The best CPU time of three readings, and the peak of Python's allocations in a fourth."""

    def read() -> float:
        start = time.process_time()
        for _ in formats.read(path, "jsonl" if format == "raw text" else format):
            pass
        return time.process_time() - start

    seconds = min(read() for _ in range(3))
    if not memory:
        return seconds, 1
    tracemalloc.start()
    read()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return seconds, peak


def scaling(folder: Path, documents: int) -> None:
    print(f"{'ten times the':16}{'documents: time':>16}{'memory':>8}{'length: time':>14}")
    for format in "conll", "conllu", "jsonl", "preco", "raw text":
        many, long = [], []
        for count in documents, 10 * documents:
            write(generated(count), folder / "data", format)
            many.append(cost(folder / "data", format, memory=True))
            write(generated(1, sentences=21 * count), folder / "data", format)
            long.append(cost(folder / "data", format, memory=False))
        ratios = many[1][0] / many[0][0], many[1][1] / many[0][1], long[1][0] / long[0][0]
        print("{:16}{:16.1f}{:8.1f}{:14.1f}".format(format, *ratios), flush=True)


def layouts(folder: Path, paragraphs: int, model: str, real: Path | None) -> None:
    resolver = coref_plugin.load(model, runtime="int8")
    resolver(SAID)
    print(f"{'':12}{'ten times the length: time':>28}{'share of prediction':>22}")
    for name, paragraph in LAYOUTS.items():
        path, seconds = folder / name, []
        for count in 10 * paragraphs, paragraphs:
            text = "".join(paragraph.format(n=n, who=("Ana", "Bo")[n % 2]) for n in range(count))
            path.write_bytes(text.encode())
            seconds.append(cost(path, None, memory=False)[0])
        (document,) = formats.read(path)
        start = time.process_time()
        resolver(document)
        share = seconds[1] / (time.process_time() - start)
        print(f"{name:12}{seconds[0] / seconds[1]:28.1f}{share:22.1%}", flush=True)
    if real:  # read once, while its words are new to the tokeniser
        start = time.process_time()
        (document,) = formats.read(real)
        middle = time.process_time()
        resolver(document)
        print(f"{real.name:40}{(middle - start) / (time.process_time() - middle):22.1%}")


def preco(folder: Path, documents: int, steps: int) -> None:
    write(generated(documents), folder / "train.jsonl", "preco")
    overrides = {
        "dataset_reader.type": "preco",
        "train_data_path": f"{folder}#train",
        "validation_data_path": f"{folder}#dev",
        "data_loader.batches_per_epoch": steps,
        "validation_data_loader.batches_per_epoch": 1,
        "trainer.num_epochs": 1,
    }
    allennlp = Path(sys.executable).with_name("allennlp")
    command = [str(allennlp), "train", "fixtures/experiment.jsonnet", "-s", str(folder / "run")]
    command += ["--include-package", "coref_plugin", "-o", json.dumps(overrides)]
    finished = subprocess.run(command, capture_output=True, text=True)
    if finished.returncode:
        sys.exit(finished.stderr)
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    gigabytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e9
    print(f"{documents:,} documents, {documents * 21 * SENTENCE:,} words, {steps} steps")
    print(f"peak memory {gigabytes:.2f} GB, CPU time {usage.ru_utime + usage.ru_stime:.0f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("benchmark", choices=["scaling", "layouts", "preco"])
    parser.add_argument("--documents", type=int, help="(default: 50 for scaling, 36,620 for preco)")
    parser.add_argument("--steps", type=int, default=20)
    parser.add_argument("--paragraphs", type=int, default=100)
    parser.add_argument("--model", default="english")
    parser.add_argument("--text", type=Path, help="a real text, for one more row of `layouts`")
    args = parser.parse_args()
    logging.disable(logging.WARNING)
    with tempfile.TemporaryDirectory() as folder:
        if args.benchmark == "scaling":
            scaling(Path(folder), args.documents or 50)
        elif args.benchmark == "layouts":
            layouts(Path(folder), args.paragraphs, args.model, args.text)
        else:
            preco(Path(folder), args.documents or 36_620, args.steps)


if __name__ == "__main__":
    main()
