"""Words a second, from raw text in to clusters out, against a bare encoder.

    python benchmarks/speed.py LITBANK_ROOT --models english general

The baseline is the fp32 forward pass of distilroberta-base, which is F-coref's encoder. The systems
take turns, round after round, so that a busy moment falls on them all.
"""

import argparse
import json
import statistics
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from itertools import islice
from pathlib import Path

import f_coref
import torch
from more_itertools import chunked
from transformers import AutoModel, AutoTokenizer

import coref_plugin
from coref_plugin import formats
from coref_plugin.encoders.segmenter import Segmenter

BASELINE = f_coref.ENCODER
Job = Callable[[], object]
Text = list[list[str]]


def baseline(texts: list[Text], device: str) -> Job:
    """The forward pass alone. Short texts, and all on a GPU, go in batches of 16 by length."""
    segmenter = Segmenter.of(AutoTokenizer.from_pretrained(BASELINE), 512)
    network = AutoModel.from_pretrained(BASELINE, add_pooling_layer=False).eval().to(device)
    rows = [
        torch.tensor(segmenter.prefix + segment.subwords + segmenter.suffix)
        for text in texts
        for segment in segmenter(text)
    ]
    size = 16 if statistics.median(map(len, rows)) < 128 or device != "cpu" else 1
    batches = [
        torch.nn.utils.rnn.pad_sequence(batch, batch_first=True, padding_value=1).to(device)
        for batch in chunked(sorted(rows, key=len), size)
    ]
    return torch.no_grad()(lambda: [network(ids, ids != 1)[0][0, 0].cpu() for ids in batches])


def seconds(jobs: dict[str, Job], rounds: int) -> dict[str, float]:
    """The median of each, after a round that converts to int8 and fills the caches."""
    times = defaultdict(list)
    for _ in range(rounds + 1):
        for name, job in jobs.items():
            start = time.perf_counter()
            job()
            times[name].append(time.perf_counter() - start)
    return {name: statistics.median(taken[1:]) for name, taken in times.items()}


def throughput(texts: list[Text], systems: dict, rounds: int, device: str) -> dict[str, dict]:
    raw = [" ".join(word for sentence in text for word in sentence) for text in texts]
    jobs = {"baseline": baseline(texts, device)}
    jobs |= {name: lambda own=own: list(own(raw)) for name, own in systems.items()}
    words, taken = sum(len(text.split()) for text in raw), seconds(jobs, rounds)
    return {
        name: {"words a second": round(words / own), "ratio": round(taken["baseline"] / own, 2)}
        for name, own in taken.items()
    }


def start_up(model: str, rounds: int) -> dict[str, float]:
    """One sentence from the shell."""
    run = partial(subprocess.run, check=True, capture_output=True, input=b"Mira sold her bike.")
    command = [Path(sys.executable).with_name("coref"), "predict", "--model", model]
    jobs = {
        "torch": partial(run, [sys.executable, "-c", "import torch"]),
        "": partial(run, command),
    }
    taken = seconds(jobs, rounds)
    return {
        "seconds": round(taken[""], 1),
        "times import torch": round(taken[""] / taken["torch"], 1),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("litbank", type=Path)
    parser.add_argument("--models", nargs="+", default=["english"])
    parser.add_argument("--runtimes", nargs="+", default=["auto"])
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--documents", type=int, default=2)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--fastcoref", action="store_true", help="needs `pip install fastcoref`")
    args = parser.parse_args()

    documents = islice(formats.read(f"{args.litbank}#dev", "litbank"), args.documents)
    long = [document.sentences for document in documents]
    short = [pair for text in long for pair in chunked(text, 2)]
    systems = {
        f"{model} {runtime}": coref_plugin.load(model, runtime=runtime, device=args.device).pipe
        for model in args.models
        for runtime in args.runtimes
    }
    if args.fastcoref:
        systems["fastcoref, untrained"] = f_coref.load(args.device)
    report = {
        "threads": torch.get_num_threads(),
        "long documents": throughput(long, systems, args.rounds, args.device),
        "two-sentence texts": throughput(short, systems, args.rounds, args.device),
    }
    if args.device == "cpu":
        report["start-up"] = {model: start_up(model, args.rounds) for model in args.models}
    print(json.dumps(report, indent=2))


if __name__ == "__main__":
    main()
