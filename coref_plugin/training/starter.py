"""`coref init`: a short config for a user's files, with the presets beside it."""

import json
import os
import shlex
from importlib.resources import files
from pathlib import Path
from typing import Any

from coref_plugin import formats
from coref_plugin._util.files import AnyPath, atomic_write
from coref_plugin.archive.contents import Stored
from coref_plugin.archive.unpacking import lasting_name, unpacked
from coref_plugin.errors import CorefError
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
    // Also: encoder_name, trainable_layers, width, learning_rate and encoder_learning_rate.
    // For a language other than English: encoder_name:: 'FacebookAI/xlm-roberta-base',
  }},
  {reader},
  {train},
  {dev},
  // An archive of the same preset to continue from, or null to start from the encoder alone.
  source={source},
  // Whether your files mark entities that are mentioned once.
  singletons={singletons},
) + {{
  // A bar and a line an epoch. Without this, AllenNLP's whole log is shown.
  type: 'coref_quiet',
{inherited}}}
"""


def init(
    train: AnyPath,
    dev: AnyPath | None = None,
    output: AnyPath = "config.jsonnet",
    *,
    preset: str = "fast",
    source: AnyPath | None = None,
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
    inherited = _inherited(source) if source else ""
    documents = data.read(train, reading)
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
        plain = {"config": name, "library": _LIBRARY, "preset": preset, "inherited": inherited}
        file.write(_TEMPLATE.format(**plain, **quoted))
    return config


def _inherited(source: AnyPath) -> str:
    """Lines of config for the parts that a source may have, and that no preset has."""
    with unpacked(source) as folder:
        model = Stored(folder).config["model"]
    parts = {
        # With no settings of their own, so that those of the user's files hold.
        "conventions": dict.fromkeys(model.get("conventions") or (), {}),
        "default_conventions": model.get("default_conventions"),
        "entity_types": model.get("entity_types"),
    }
    lines = [f"    {key}: {json.dumps(value)},\n" for key, value in parts.items() if value]
    if agreement := (model.get("linker") or {}).get("agreement"):
        lines.append(f"    linker+: {{ agreement: {json.dumps(agreement)} }},\n")
    heading = "  // What the source has besides the preset.\n"
    return f"{heading}  model+: {{\n{''.join(lines)}  }},\n" if lines else ""
