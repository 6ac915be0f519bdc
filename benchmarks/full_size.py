"""One training step of a paper's config at its full size, and the memory that it takes.

    python benchmarks/full_size.py LITBANK_ROOT source/ontonotes --words 800

The document is the beginning of a LitBank text. The encoder has the published one's shape and
vocabulary but random weights, so only a tokenizer is downloaded. With a GPU, the peak is what torch
allocates there; without one, it is that of the whole process. The step is the first, so the peak
may leave out the optimiser's state, which is given beside it.
"""

import argparse
import json
import os
import resource
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import random_elmo
import torch
from allennlp.common import Params
from allennlp.common.util import import_module_and_submodules
from allennlp.data import Vocabulary
from allennlp.models import Model
from allennlp.training.optimizers import Optimizer
from excerpts import excerpts
from transformers import AutoConfig, AutoTokenizer

from coref_plugin import formats
from coref_plugin._util.jsonnet import evaluate
from coref_plugin.document import Document
from coref_plugin.encoders.segmenter import Segment

CONFIGS = Path(__file__).parents[1] / "training_configs"
LARGE = {
    "hidden_size": 1024,
    "num_hidden_layers": 24,
    "num_attention_heads": 16,
    "intermediate_size": 4096,
}


def write_encoder_files(name: str, folder: str) -> None:
    """SpanBERT has cased BERT's vocabulary, and a large encoder has that of its base one."""
    base = "FacebookAI/xlm-roberta-base" if "xlm" in name else "google-bert/bert-base-cased"
    AutoConfig.from_pretrained(base, **(LARGE if "large" in name else {})).save_pretrained(folder)
    AutoTokenizer.from_pretrained(base).save_pretrained(folder)


def with_random_encoder(name: str, folder: str) -> dict[str, Any]:
    if "elmo" in name:
        os.environ.update(random_elmo.write(Path(folder)))
    config = evaluate(CONFIGS / f"{name}.jsonnet")
    encoder = config["model"]["encoder"]
    if "model_name" in encoder:
        write_encoder_files(encoder["model_name"], folder)
        encoder["files"] = folder
    return config


def step(config: dict[str, Any], document: Document) -> dict[str, Any]:
    torch.manual_seed(0)
    device = "cuda" if torch.cuda.is_available() else "cpu"
    model: Any = Model.from_params(Params(config["model"]), vocab=Vocabulary()).to(device)
    named = list(model.named_parameters())
    settings = Params(config["trainer"]["optimizer"])
    optimizer = Optimizer.from_params(settings, model_parameters=named)
    for group in optimizer.param_groups:
        group["fused"] = True  # as in our trainer
    read: list[Segment] = []  # c2f takes only a stretch of a long document
    model.encoder.register_forward_pre_hook(lambda _encoder, inputs: read.extend(inputs[0]))
    loss = model.train()([document])["loss"]
    loss.backward()
    optimizer.step()
    state = (tensor for each in optimizer.state.values() for tensor in each.values())
    return {
        "device": device,
        "words": sum(len(segment.words) for segment in read),
        "segments": len(read),
        "parameters_millions": round(sum(tensor.numel() for _, tensor in named) / 1e6),
        "loss": round(loss.item(), 1),
        "peak_gb": round(peak_bytes(device) / 1e9, 1),
        "optimizer_state_gb": round(sum(tensor.nbytes for tensor in state) / 1e9, 1),
    }


def peak_bytes(device: str) -> int:
    if device == "cuda":
        return torch.cuda.max_memory_allocated()
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1, 1024)[sys.platform != "darwin"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("litbank", type=Path)
    parser.add_argument("config", help="such as source/ontonotes or weak/ontonotes_spanbert_large")
    parser.add_argument("--words", type=int, default=800)
    args = parser.parse_args()

    import_module_and_submodules("coref_plugin")
    for root in ("ONTONOTES_ROOT", "PRECO_ROOT", "WEAK_ROOT"):
        os.environ.setdefault(root, "unread")
    document = next(excerpts(next(iter(formats.read(args.litbank, "litbank"))), args.words))
    with TemporaryDirectory() as folder:
        measured = step(with_random_encoder(args.config, folder), document)
    print(json.dumps({"config": args.config} | measured))


if __name__ == "__main__":
    main()
