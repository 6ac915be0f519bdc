"""The real presets on the fixture encoder, with random weights."""

import json
import random
from copy import deepcopy
from pathlib import Path

import _jsonnet
import torch
from allennlp.common import Params
from allennlp.data import Vocabulary
from allennlp.models import Model

import coref_plugin.models.incremental_coref  # noqa: F401 (registers the model)
from coref_plugin import formats
from coref_plugin.document import Document

ROOT = Path(__file__).parents[2]
ENCODER = str(ROOT / "fixtures" / "encoder")


def preset(name, extra="{}"):
    """The jsonnet for a narrow preset."""
    return (
        f"((import '{ROOT}/training_configs/lib/{name}.libsonnet')"
        f" + {{encoder_name:: '{ENCODER}', width:: 32}} + {extra})"
    )


def model(name="fast", **keys):
    """`keys` are merged into the model's config, a level deep."""
    config = json.loads(_jsonnet.evaluate_snippet("model", preset(name) + ".model"))
    for key, value in keys.items():
        config[key] = config.get(key, {}) | value if isinstance(value, dict) and value else value
    torch.manual_seed(0)
    return Model.from_params(Params(deepcopy(config)), vocab=Vocabulary())


def documents():
    return list(formats.read(ROOT / "fixtures" / "tiny" / "train.jsonl"))


def story(sentences, seed=0):
    """Random sentences with speakers, quotations and nested mentions of a few entities."""
    rng = random.Random(seed)
    words = 'Mira Ivo he she saw the ran we us " , her'.split()
    text = [rng.choices(words, k=6) for _ in range(sentences)]
    clusters = [[] for _ in range(6)]
    for start in range(0, 6 * sentences, 6):
        for span in [(start, start), (start, start + 2), (start + 4, start + 4)]:
            rng.choice(clusters).append(span)
    speakers = [name for _ in text for name in [rng.choice(["", "a", "b"])] * 6]
    return Document(f"story-{seed}", text, [cluster for cluster in clusters if cluster], speakers)
