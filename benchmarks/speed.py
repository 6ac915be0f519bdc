"""Words per second on LitBank text, from words in to clusters out, against a bare encoder.

    python benchmarks/speed.py LITBANK_ROOT --accurate literature --small runs/small/model.tar.gz

The systems take turns, round after round, so that a busy moment falls on them all.
"""

import argparse
import json
import statistics
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

import torch
from allennlp.common import Params
from allennlp.data import DatasetReader, Vocabulary
from allennlp.models import Model
from transformers import AutoModel, AutoTokenizer

from coref_plugin import formats
from coref_plugin.document import Document
from coref_plugin.encoders.segmenter import Segmenter
from coref_plugin.training import archives

BASELINE = "distilbert/distilroberta-base"
Job = Callable[[], object]


def baseline(documents: Sequence[Document]) -> Job:
    """The forward pass alone, on text that is already in segments of 512 tokens."""
    segmenter = Segmenter(AutoTokenizer.from_pretrained(BASELINE), 512)
    network = AutoModel.from_pretrained(BASELINE, add_pooling_layer=False).eval()
    inputs = [
        torch.tensor([segmenter.prefix + segment.subwords + segmenter.suffix])
        for document in documents
        for segment in segmenter(document.sentences)
    ]
    return lambda: [network(ids) for ids in inputs]


def ours(archive: str, runtime: str, documents: Sequence[Document]) -> tuple[Any, Job]:
    model = archives.load(archive).model
    model.set_runtime(runtime)
    return model, lambda: list(model.resolve(documents))


def clock(module: torch.nn.Module) -> list[float]:
    """A list whose sum is the time spent in `module`."""
    marks: list[float] = []
    module.register_forward_pre_hook(lambda *_: marks.append(-time.perf_counter()))
    module.register_forward_hook(lambda *_: marks.append(time.perf_counter()))
    return marks


def c2f(encoder: str, document: Document) -> Job:
    """allennlp-models' own, with the sizes of its SpanBERT config. Its weights are untrained."""
    import allennlp_models.coref  # noqa: F401 (registers "coref")

    tokens = {"type": "pretrained_transformer_mismatched", "model_name": encoder, "max_length": 512}
    config = {"type": "coref", "token_indexers": {"tokens": dict(tokens)}, "max_span_width": 30}
    reader = DatasetReader.from_params(Params(config))
    hidden = AutoModel.from_pretrained(encoder).config.hidden_size
    span = 3 * hidden + 20
    layers = {"num_layers": 2, "hidden_dims": 1500, "activations": "relu"}
    config = {
        "type": "coref",
        "text_field_embedder": {"token_embedders": {"tokens": tokens}},
        "context_layer": {"type": "pass_through", "input_dim": hidden},
        "mention_feedforward": {"input_dim": span, **layers},
        "antecedent_feedforward": {"input_dim": 3 * span + 20, **layers},
        "feature_size": 20,
        "max_span_width": 30,
        "spans_per_word": 0.4,
        "max_antecedents": 50,
        "coarse_to_fine": True,
        "inference_order": 2,
    }
    model = Model.from_params(Params(config), vocab=Vocabulary()).eval()
    return lambda: model.forward_on_instance(reader.text_to_instance(document.sentences))


def seconds(job: Job) -> float:
    start = time.perf_counter()
    with torch.no_grad():
        job()
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("litbank", type=Path)
    parser.add_argument("--accurate", default="literature")
    parser.add_argument("--small", help="an archive of the small preset")
    parser.add_argument("--documents", type=int, default=3)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--no-c2f", action="store_true", help="c2f needs a minute and 11 GB")
    args = parser.parse_args()

    documents = list(islice(formats.read(f"{args.litbank}#dev", "litbank"), args.documents))
    words = sum(len(document.words) for document in documents)
    model, accurate = ours(args.accurate, "torch", documents)
    marks = clock(model.encoder.transformer)
    jobs = {"baseline": baseline(documents), "accurate fp32": accurate}
    jobs["accurate int8"] = ours(args.accurate, "int8", documents)[1]
    if args.small:
        jobs["small fp32"] = ours(args.small, "torch", documents)[1]
        jobs["small int8"] = ours(args.small, "int8", documents)[1]
    for job in jobs.values():
        seconds(job)  # converts to int8, and fills the allocator
    marks.clear()
    times = defaultdict(list)
    for _ in range(args.rounds):
        for name, job in jobs.items():
            times[name].append(seconds(job))
    speeds = {name: words / statistics.median(taken) for name, taken in times.items()}
    if not args.no_c2f:
        job = c2f(model.encoder.model_name, documents[0])
        speeds["c2f fp32"] = len(documents[0].words) / seconds(job)
    report = {
        "words": words,
        "threads": torch.get_num_threads(),
        "words_per_second": {name: round(speed) for name, speed in speeds.items()},
        "times_baseline": {name: round(s / speeds["baseline"], 2) for name, s in speeds.items()},
        "rest_over_encoder": round(sum(times["accurate fp32"]) / sum(marks) - 1, 3),
    }
    if not args.no_c2f:
        report["times_c2f"] = {name: round(s / speeds["c2f fp32"], 1) for name, s in speeds.items()}
    print(json.dumps(report, indent=2))


if __name__ == "__main__":
    main()
