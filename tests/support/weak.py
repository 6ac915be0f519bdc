"""Trains the configs of training_configs/weak at a tiny size."""

import json
from pathlib import Path

import _jsonnet
from allennlp.commands.train import train_model
from allennlp.common import Params
from allennlp.common.params import with_overrides
from allennlp.common.util import import_module_and_submodules

ROOT = Path(__file__).parents[2]
CONFIGS = ROOT / "training_configs/weak"
TINY = ROOT / "fixtures/tiny"
ENCODER = {"model.encoder.model_name": str(ROOT / "fixtures/encoder")}


def evaluate(name, **variables):
    variables = {key: str(value) for key, value in variables.items()}
    return json.loads(_jsonnet.evaluate_file(str(CONFIGS / f"{name}.jsonnet"), ext_vars=variables))


def train(config, run, overrides):
    import_module_and_submodules("coref_plugin")
    train_model(Params(with_overrides(config, overrides)), run)
    return json.loads((run / "metrics.json").read_text())
