"""Checks that keep an archive's settings from reading local files or running code."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from allennlp.data import DatasetReader
from allennlp.models import Model

from coref_plugin.archive.contents import CONFIG, Stored
from coref_plugin.archive.manifest import read_member
from coref_plugin.errors import CorefError

# AllenNLP's own readers open files as they are built. These only wrap another reader.
_WRAPPERS = ("sharded", "interleaving")
# Settings by which transformers opens other files, or fetches code.
_ENCODER_KEYS = re.compile(r"auto_map|.*_files?|.*_implementation|quantization_config")
_ENCODER_SETTINGS = ("config.json", "tokenizer_config.json")


def check_config(config: dict[str, Any], base: type) -> None:
    # `allennlp evaluate` builds these once loading is over, and with it the ban on class paths.
    for section in ("data_loader", "validation_data_loader", "evaluation"):
        for _, value in _items({section: config.get(section)}):
            if isinstance(value, str) and "." in value:
                raise CorefError(f"{CONFIG} may not name a class or a file in {section}: {value!r}")
    name = config["model"].get("type")
    model = Model.by_name(name) if name in Model.list_available() else None
    if not (isinstance(model, type) and issubclass(model, base)):
        raise CorefError(f"its model type {name!r} is not one of coref_plugin's")
    if any(key == "_pretrained" for key, _ in _items(config)):
        raise CorefError(f"{CONFIG} may not load another archive with '_pretrained'")
    readers = [config.get("dataset_reader"), config.get("validation_dataset_reader")]
    if not isinstance(readers[0], dict):
        raise CorefError(f"{CONFIG} has no dataset_reader")
    for key, name in _items(readers):
        if key == "type" and name in DatasetReader.list_available() and name not in _WRAPPERS:
            if DatasetReader.by_name(name).__module__.startswith("allennlp"):
                raise CorefError(f"{CONFIG} may not name AllenNLP's reader {name!r}")


def check_encoder_is_not_local(stored: Stored) -> None:
    """For a slim archive whose encoder the user has not named. Only the user may pick a folder."""
    named = (stored.config["model"].get("encoder") or {}).get("model_name")
    for name in filter(None, (named, stored.manifest.encoder)):
        if stored.manifest.slim and Path(str(name)).exists():
            raise CorefError(
                f"it is slim and asks for the local folder '{name}' as its encoder. To allow that, "
                "name the folder yourself: with --encoder-folder, or as model.encoder.model_name"
            )


def clean_encoder_files(folder: Path) -> None:
    """Drops what `check_encoder_files` refuses. Some encoders name their publisher's own files."""

    def kept(settings: dict[str, Any]) -> dict[str, Any]:
        return {key: value for key, value in settings.items() if not _ENCODER_KEYS.fullmatch(key)}

    for path in (folder / name for name in _ENCODER_SETTINGS):
        path.write_text(json.dumps(json.loads(path.read_bytes(), object_hook=kept), indent=2))


def check_encoder_files(folder: Path) -> None:
    for path in (folder / name for name in _ENCODER_SETTINGS):
        for key, value in _items(read_member(path)):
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
