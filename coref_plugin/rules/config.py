"""A teacher's settings from a JSON or jsonnet file."""

import json
from pathlib import Path
from typing import Any

import _jsonnet

from coref_plugin.errors import FormatError
from coref_plugin.formats.source import Source


def _are_strings(items: Any) -> bool:
    return all(isinstance(item, str) for item in items)


KEYS = {
    "sieves": ("a preset or a list of names", lambda v: type(v) in (str, list) and _are_strings(v)),
    "conventions": ("a name", lambda v: type(v) is str),
    "singletons": ("true or false", lambda v: type(v) is bool),
    "word_lists": ("a file for each list", lambda v: type(v) is dict and _are_strings(v.values())),
    "pipeline": ("the name of a spaCy pipeline", lambda v: type(v) is str),
}


def read_config(path: Path) -> dict[str, Any]:
    """Arguments for `Teacher`. The paths of word lists count from the file's folder."""
    try:
        settings = json.loads(_jsonnet.evaluate_snippet(str(path), Source(path).text()))
    except RuntimeError as error:
        raise FormatError(path, None, str(error).strip()) from None
    if not isinstance(settings, dict):
        raise FormatError(path, None, f"expected an object with some of {', '.join(KEYS)}")
    if type(settings.get("sieves")) is int:
        settings["sieves"] = str(settings["sieves"])
    for key, value in settings.items():
        if key not in KEYS:
            raise FormatError(path, None, f"unknown key {key!r}; the keys are {', '.join(KEYS)}")
        expected, fits = KEYS[key]
        if not fits(value):
            raise FormatError(path, None, f"{key} takes {expected}, not {json.dumps(value)}")
    lists = settings.get("word_lists", {})
    return settings | {"word_lists": {name: path.parent / file for name, file in lists.items()}}
