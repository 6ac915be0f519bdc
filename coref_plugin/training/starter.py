"""`coref init`: a short config for a user's files, with the presets beside it."""

import json
import os
import shlex
from importlib.resources import files
from pathlib import Path
from typing import Any

from coref_plugin import formats
from coref_plugin._util.files import AnyPath, atomic_write
from coref_plugin._util.progress import quiet_libraries
from coref_plugin.archive.contents import Stored
from coref_plugin.archive.unpacking import lasting_name, unpacked
from coref_plugin.errors import CorefError
from coref_plugin.training import sources
from coref_plugin.training.adapt import data
from coref_plugin.training.adapt.history import History

PRESETS = ("fast", "small", "tuned", "paper")
_IMPORTED = ("experiment", "published_encoder", "settings")
_LIBRARY = "coref_presets"
_TEMPLATE = """\
// Train with:
//   allennlp train {config} -s runs/first --include-package coref_plugin
local experiment = import '{library}/experiment.libsonnet';
local preset = import '{library}/{preset}.libsonnet';

experiment(
  preset {{
    epochs:: {epochs},
{settings}  }},
  {reader},
  {train},
  {dev},
  // An archive of the same network to continue from, or null to start from the encoder alone.
  source={source},
  // Whether your files mark entities that are mentioned once.
  singletons={singletons},
) + {{
  // A bar and a line an epoch. Without this, AllenNLP's whole log is shown.
  type: 'coref_quiet',
}}
"""
_SETTINGS = """\
    // Also: encoder_name, trainable_layers, width, learning_rate and encoder_learning_rate.
    // For a language other than English: encoder_name:: 'FacebookAI/xlm-roberta-base',
"""
_NETWORK = """\
    // Also: trainable_layers, learning_rate and encoder_learning_rate.
    // The source's network takes the place of the preset's.
    model: {{
{}    }},
"""


def init(
    train: AnyPath,
    dev: AnyPath | None = None,
    output: AnyPath = "config.jsonnet",
    *,
    preset: str = "fast",
    source: AnyPath | None = None,
    encoder_folder: AnyPath | None = None,
    **reading: Any,
) -> Path:
    """`reading` takes the keys of a dataset reader. No file that exists is replaced.

    Without `dev`, the documents are split into two files beside the config.
    """
    config = Path(output).expanduser()
    if preset not in PRESETS:
        raise CorefError(f"there is no preset {preset!r}; choose {', '.join(PRESETS)}")
    if config.exists():
        raise CorefError(f"{config} exists already: name another file with -o, or remove it")
    if reading.get("text_column"):
        raise CorefError("a table holds no annotation to train on")
    if encoder_folder and not source:
        raise CorefError("--encoder-folder is for a source: without one, set encoder_name")
    documents = data.read(train, reading)
    settings = _network_of(source, preset, encoder_folder) if source else _SETTINGS
    if dev is None:
        train, dev = (config.with_suffix(f".{name}.jsonl") for name in ("train", "dev"))
        if taken := [path for path in (train, dev) if Path(path).exists()]:
            raise CorefError(f"{taken[0]} exists already: name another config with -o")
        documents, held_out, _ = data.split(documents, None, History(), seed=1)
        formats.write(documents, train)
        formats.write(held_out, dev)
        reading = {}
    else:
        data.read(dev, reading)
    changed = {
        key: value for key, value in reading.items() if bool(value) != (key == "find_speakers")
    }
    values = {
        "reader": {"type": "coref_documents", **changed},
        "train": os.path.abspath(Path(train).expanduser()),
        "dev": os.path.abspath(Path(dev).expanduser()),
        "source": source and lasting_name(source),
        "singletons": data.marks_singletons(documents),
        "epochs": data.epochs(documents),
    }
    for each in (f"{name}.libsonnet" for name in (*PRESETS, *_IMPORTED)):
        if not (copy := config.parent / _LIBRARY / each).exists():
            with atomic_write(copy) as file:
                file.write(files(__package__).joinpath("presets", each).read_text("utf-8"))
    quoted = {key: json.dumps(value) for key, value in values.items()}
    name = shlex.quote(" ".join(str(config).splitlines()))
    with atomic_write(config) as file:
        plain = {"config": name, "library": _LIBRARY, "preset": preset, "settings": settings}
        file.write(_TEMPLATE.format(**plain, **quoted))
    return config


def _network_of(source: AnyPath, preset: str, encoder_folder: AnyPath | None) -> str:
    """Lines of config that put the source's `model` in the place of the preset's."""
    with unpacked(source) as folder:
        model = Stored(folder).config["model"]
    local = None if encoder_folder is None else os.path.abspath(encoder_folder)
    with quiet_libraries():
        conventions = sources.load(source, model, local).conventions.default
    keys = sources.network(model, local, conventions)
    if not keys.pop("singletons", True):  # the user's files decide both
        keys.pop("mention_threshold", None)
    del keys["encoder"]["trainable_layers"]
    lines = {key: json.dumps(value) for key, value in keys.items()}
    lines["encoder"] += " + { trainable_layers: $.trainable_layers }"
    if preset == "tuned" and not keys["encoder"].get("lora"):
        lines["encoder"] += " + { lora: { layers: $.adapted_layers, rank: $.rank } }"
    return _NETWORK.format("".join(f"      {key}: {text},\n" for key, text in lines.items()))
