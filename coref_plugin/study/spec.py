"""Reads and checks a study file."""

import json
import os
import re
from collections.abc import Callable, Collection
from difflib import get_close_matches
from pathlib import Path
from typing import Any
from urllib.parse import quote

from coref_plugin.errors import CorefError, FormatError
from coref_plugin.scoring.overlap import SINGLETON_SETTINGS

Json = dict[str, Any]
_Rule = tuple[Callable[[Any], bool], str]


def _whole(lowest: int) -> Callable[[Any], bool]:
    return lambda value: type(value) is int and value >= lowest


def _axis(lowest: int, nullable: bool = True) -> _Rule:
    def check(values: Any) -> bool:
        return (
            isinstance(values, list)
            and all((value is None and nullable) or _whole(lowest)(value) for value in values)
            and 0 < len(values) == len(set(values))
        )

    return check, f"a list of different whole numbers from {lowest}{' or null' * nullable}"


_OBJECT: _Rule = (lambda value: isinstance(value, dict), "an object")
_TEXT: _Rule = (lambda value: isinstance(value, str) and bool(value.strip()), "a string")
_FLAG: _Rule = (lambda value: isinstance(value, bool), "true or false")
_COUNT: _Rule = (_whole(1), "a whole number from 1")
_SETTINGS = {
    "config": _OBJECT,
    "predictions": _TEXT,
    "sizes": _axis(0),
    "folds": _axis(0),
    "seeds": _axis(0),
    "trainable_layers": _axis(-1),
    "min_steps": _COUNT,
    "test": _OBJECT,
    "source_test": _OBJECT,
    "gold_mentions": _FLAG,
    "dev_sizes": _axis(1, nullable=False),
    "dev_samples": _COUNT,
    "dev_patience": _COUNT,
    "keep_weights": _FLAG,
}
_VARIANTS: _Rule = (
    lambda value: isinstance(value, list) and {type(item) for item in value} == {dict},
    "a list of one or more objects",
)
_DATA = {
    "reader": _OBJECT,
    "data_path": _TEXT,
    "singletons": (
        lambda value: isinstance(value, bool) or value in SINGLETON_SETTINGS,
        f"one of {', '.join(SINGLETON_SETTINGS)}",
    ),
}


def evaluate(path: Path) -> Any:
    """Evaluate jsonnet with the environment as external variables, as `allennlp train` does."""
    import _jsonnet

    # Jsonnet takes only valid Unicode, which an environment need not be.
    variables = {
        name: value
        for name, value in os.environ.items()
        if not re.search("[\ud800-\udfff]", name + value)
    }
    try:
        text = path.read_text(encoding="utf-8-sig")
        return json.loads(_jsonnet.evaluate_snippet(str(path), text, ext_vars=variables))
    except ValueError as error:
        raise FormatError(path, None, f"this is not UTF-8 text: {error}") from None
    except RuntimeError as error:
        if unset := re.search(r"undefined external variable: (\S+)", str(error), re.IGNORECASE):
            raise FormatError(path, None, f"set the environment variable {unset[1]}") from None
        raise FormatError(path, None, str(error).strip()) from None


def folder_name(name: str) -> str:
    """In ASCII, so that cells can be copied between any file systems."""
    return quote("-".join(re.findall(r"\w+", name.lower())))[:120]


def variants(study: Any) -> list[Json]:
    """Each variant's settings: its own, over those at the top of the study. Null unsets one."""
    if not isinstance(study, dict) or "variants" not in study:
        raise CorefError("a study is an object with a list of `variants`")
    _check(study, _SETTINGS | {"title": _TEXT, "variants": _VARIANTS}, "the study", ["variants"])
    shared = {key: value for key, value in study.items() if key in _SETTINGS}
    found: dict[str, Json] = {}
    for number, own in enumerate(study["variants"], 1):
        place = f"variant {own.get('name', number)!r}"
        _check(own, _SETTINGS | {"name": _TEXT}, place, ["name"])
        variant = {key: value for key, value in (shared | own).items() if value is not None}
        if "config" not in variant:
            raise CorefError(f"{place} has no `config`, and there is none at the top of the study")
        _check(variant.get("test", {}), _DATA, f"`test` of {place}")
        if "source_test" in variant:
            required = ["reader", "data_path"]
            _check(variant["source_test"], _DATA, f"`source_test` of {place}", required)
        folder = folder_name(variant["name"])
        if not folder or folder in found:
            raise CorefError(f"the name of {place} needs letters or digits that set it apart")
        found[folder] = variant
    return list(found.values())


def _check(
    settings: Json, rules: dict[str, _Rule], place: str, required: Collection[str] = ()
) -> None:
    for key in required:
        if settings.get(key) is None:
            raise CorefError(f"{place} needs `{key}`")
    for key, value in settings.items():
        if key not in rules:
            choices = get_close_matches(key, rules, 1) or rules
            raise CorefError(f"{place} has the unknown key `{key}`; use {', '.join(choices)}")
        valid, expected = rules[key]
        if value is not None and not valid(value):
            shown = json.dumps(value, ensure_ascii=False)[:80]
            raise CorefError(f"`{key}` of {place} must be {expected}, not {shown}")
