"""The jsonnet of an adaptation: a plain AllenNLP config that its owner can edit and run again."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from coref_plugin.training import sources

_HEADER = """\
// Written by `coref adapt`. To train again after a change:
//   allennlp train config.jsonnet -s NEW_FOLDER --include-package coref_plugin
"""
_ADAPTERS_RATE = 5e-4


@dataclass(frozen=True)
class Plan:
    source: str
    folder: Path
    singletons: bool
    span_width: int
    epochs: int
    seed: int
    slim: bool
    cuda_device: int | None
    encoder_folder: str | None
    conventions: str | None
    adapted_layers: int
    """How many of the encoder's top layers get their adapters trained."""


def jsonnet(plan: Plan, source_config: dict[str, Any]) -> str:
    tuned = [[["^encoder\\."], {"lr": _ADAPTERS_RATE}]]
    groups = {"parameter_groups": tuned} if plan.adapted_layers else {}
    config = {
        "dataset_reader": {"type": "coref_documents"},
        "train_data_path": str(plan.folder / "train.jsonl"),
        "validation_data_path": str(plan.folder / "dev.jsonl"),
        "vocabulary": {"type": "empty"},
        "data_loader": {"batch_size": 1, "shuffle": True},
        "validation_data_loader": {"batch_size": 8, "shuffle": False},
        "model": _model(plan, source_config["model"]),
        "trainer": {
            "type": "coref",
            "cuda_device": plan.cuda_device,
            "num_epochs": plan.epochs,
            "validation_metric": "+coref_f1",
            "grad_norm": 10,
            "optimizer": sources.optimizer(source_config) | groups,
            "learning_rate_scheduler": {"type": "slanted_triangular", "cut_frac": 0.1},
        },
        **dict.fromkeys(("random_seed", "numpy_seed", "pytorch_seed"), plan.seed),
    }
    return _HEADER + json.dumps(config, indent=2) + "\n"


def _model(plan: Plan, source: dict[str, Any]) -> dict[str, Any]:
    model = sources.network(source, plan.encoder_folder, plan.conventions)
    if plan.adapted_layers:
        encoder = model["encoder"]
        encoder["lora"] = encoder.get("lora") or {"layers": plan.adapted_layers}
        encoder["trainable_layers"] = plan.adapted_layers
        encoder["int8_training"] = source["encoder"].get("int8_training", False)
    if plan.singletons != source.get("singletons", True):
        # Without singletons, a span that scores a little below 0 may yet have an antecedent.
        model["mention_threshold"] = 0 if plan.singletons else -2
    return model | {
        "source_archive": plan.source,
        "singletons": plan.singletons,
        "max_span_width": plan.span_width,
        "slim": plan.slim,
    }
