"""The jsonnet of an adaptation: a plain AllenNLP config that its owner can edit and run again."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

_HEADER = """\
// Written by `coref adapt`. To train again after a change:
//   allennlp train config.jsonnet -s NEW_FOLDER --include-package coref_plugin
"""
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
    cuda_device: int
    encoder_folder: str | None


def jsonnet(plan: Plan, source_config: dict[str, Any]) -> str:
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
            "optimizer": _optimizer(source_config.get("trainer", {}).get("optimizer")),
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


def _model(plan: Plan, source: dict[str, Any]) -> dict[str, Any]:
    of_its_own_run = ("source_parts", "initializer", "scoring", "runtime")
    model = {key: value for key, value in source.items() if key not in of_its_own_run}
    # A frozen encoder reads each document once, however many epochs there are.
    model["encoder"] = model.get("encoder", {}) | {"trainable_layers": 0}
    if plan.encoder_folder:
        model["encoder"]["model_name"] = plan.encoder_folder
    if plan.singletons != source.get("singletons", True):
        # Without singletons, a span that scores a little below 0 may yet have an antecedent.
        model["mention_threshold"] = 0 if plan.singletons else -2
    return model | {
        "source_archive": plan.source,
        "singletons": plan.singletons,
        "max_span_width": plan.span_width,
        "slim": plan.slim,
    }
