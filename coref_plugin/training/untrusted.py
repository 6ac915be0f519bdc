"""Checks that keep an archive's settings from reading local files or running code."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from allennlp.data import DatasetReader

from coref_plugin.errors import CorefError
from coref_plugin.training.stored import CONFIG, read_json

# AllenNLP's own readers open files as they are built. These only wrap another reader.
_WRAPPERS = ("sharded", "interleaving")
# Settings by which transformers opens other files, or fetches code.
_ENCODER_KEYS = re.compile(r"auto_map|.*_files?|.*_implementation|quantization_config")


def check_config(config: dict[str, Any]) -> None:
    for key, _ in _items(config):
        if key == "_pretrained":
            raise CorefError(f"{CONFIG} may not load another archive with {key!r}")
    readers = [config.get("dataset_reader"), config.get("validation_dataset_reader")]
    if not isinstance(readers[0], dict):
        raise CorefError(f"{CONFIG} has no dataset_reader")
    for key, name in _items(readers):
        if key == "type" and name in DatasetReader.list_available() and name not in _WRAPPERS:
            if DatasetReader.by_name(name).__module__.startswith("allennlp"):
                raise CorefError(f"{CONFIG} may not name AllenNLP's reader {name!r}")


def check_encoder_files(folder: Path) -> None:
    for path in (folder / "config.json", folder / "tokenizer_config.json"):
        for key, value in _items(read_json(path)):
            if value and _ENCODER_KEYS.fullmatch(key):
                raise CorefError(f"the encoder's {path.name} may not set {key!r}")
    if (folder / "adapter_config.json").exists():
        raise CorefError("the encoder may not have an adapter_config.json")


def _items(value: Any) -> Iterator[tuple[str, Any]]:
    if isinstance(value, dict):
        yield from value.items()
        value = list(value.values())
    if isinstance(value, list):
        for item in value:
            yield from _items(item)
