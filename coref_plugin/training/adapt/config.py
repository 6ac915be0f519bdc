"""The jsonnet of an adaptation: a plain AllenNLP config that its owner can edit and run again."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

_HEADER = """\
// Written by `coref adapt`. To train again after a change:
//   allennlp train config.jsonnet -s NEW_FOLDER --include-package coref_plugin
"""
_ADAPTERS_RATE = 5e-4
_DEFAULT_OPTIMIZER = {"type": "adamw", "lr": 1e-3}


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
            "optimizer": _optimizer(source_config.get("trainer", {}).get("optimizer")) | groups,
            "learning_rate_scheduler": {"type": "slanted_triangular", "cut_frac": 0.1},
        },
        **dict.fromkeys(("random_seed", "numpy_seed", "pytorch_seed"), plan.seed),
    }
    return _HEADER + json.dumps(config, indent=2) + "\n"


def _optimizer(source: Any) -> dict[str, Any]:
    """The source's own, without the groups that set its encoder apart."""
    if not isinstance(source, dict) or source.get("type") not in ("coref_muon", "adamw", "adam"):
        return _DEFAULT_OPTIMIZER
    return {key: value for key, value in source.items() if key != "parameter_groups"}


def frozen_encoder(source: dict[str, Any], encoder_folder: str | None) -> dict[str, Any]:
    """Frozen and cached, an encoder reads each document once, however many epochs there are."""
    of_its_own_run = ("cache_gb", "int8_training", "masking")
    encoder = {key: value for key, value in source.items() if key not in of_its_own_run}
    return (
        encoder
        | {"trainable_layers": 0}
        | ({"model_name": encoder_folder} if encoder_folder else {})
    )


def _model(plan: Plan, source: dict[str, Any]) -> dict[str, Any]:
    of_its_own_run = ("source_parts", "initializer", "scoring", "runtime")
    model = {key: value for key, value in source.items() if key not in of_its_own_run}
    model["encoder"] = encoder = frozen_encoder(source["encoder"], plan.encoder_folder)
    if plan.adapted_layers:
        encoder["lora"] = encoder.get("lora") or {"layers": plan.adapted_layers}
        encoder["trainable_layers"] = plan.adapted_layers
        encoder["int8_training"] = source["encoder"].get("int8_training", False)
    if plan.conventions:  # with no settings of their own, so that the keys below hold
        model["conventions"] = source["conventions"] | {plan.conventions: {}}
        model["default_conventions"] = plan.conventions
    if plan.singletons != source.get("singletons", True):
        # Without singletons, a span that scores a little below 0 may yet have an antecedent.
        model["mention_threshold"] = 0 if plan.singletons else -2
    return model | {
        "source_archive": plan.source,
        "singletons": plan.singletons,
        "max_span_width": plan.span_width,
        "slim": plan.slim,
    }
