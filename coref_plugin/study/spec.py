"""Reads and checks a study file."""

import re
from typing import Annotated, Any, Literal
from urllib.parse import quote

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from coref_plugin._util.validation import validated
from coref_plugin.errors import CorefError

Json = dict[str, Any]


def _different(values: list[Any]) -> list[Any]:
    if not 0 < len(values) == len(set(values)):
        raise ValueError
    return values


def _axis(lowest: int, nullable: bool = True) -> Any:
    item: Any = Annotated[int, Field(ge=lowest)]
    expected = f"a list of different whole numbers from {lowest}{' or null' * nullable}"
    values = Annotated[list[item | None if nullable else item], AfterValidator(_different)]  # type: ignore
    return Annotated[values | None, Field(description=expected)]


_Text = Annotated[str, Field(pattern=r"\S")]
_Count = Annotated[int, Field(ge=1)]
_FromZero: Any = _axis(0)
_Layers: Any = _axis(-1)
_DevSizes: Any = _axis(1, nullable=False)


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)


class _Data(_Strict):
    reader: Json | None = None
    data_path: _Text | None = None
    singletons: bool | Literal["count", "drop", "drop-predicted"] | None = Field(
        None, description="one of count, drop, drop-predicted"
    )


class _SourceData(_Data):
    reader: Json
    data_path: _Text


class _Settings(_Strict):
    config: Json | None = None
    predictions: _Text | None = None
    sizes: _FromZero = None
    folds: _FromZero = None
    seeds: _FromZero = None
    trainable_layers: _Layers = None
    min_steps: _Count | None = None
    test: Json | None = None
    source_test: Json | None = None
    gold_mentions: bool | None = None
    dev_sizes: _DevSizes = None
    dev_samples: _Count | None = None
    dev_patience: _Count | None = None
    keep_weights: bool | None = None


class _Study(_Settings):
    title: _Text | None = None
    variants: list[Json] = Field(min_length=1, description="a list of one or more objects")


class _Variant(_Settings):
    name: _Text


def folder_name(name: str) -> str:
    """In ASCII, so that cells can be copied between any file systems."""
    return quote("-".join(re.findall(r"\w+", name.lower())))[:120]


def variants(study: Any) -> list[Json]:
    """Each variant's settings: its own, over those at the top of the study. Null unsets one."""
    if not isinstance(study, dict) or "variants" not in study:
        raise CorefError("a study is an object with a list of `variants`")
    _check(_Study, study, "the study")
    shared = {key: value for key, value in study.items() if key in _Settings.model_fields}
    found: dict[str, Json] = {}
    for number, own in enumerate(study["variants"], 1):
        place = f"variant {own.get('name', number)!r}"
        _check(_Variant, own, place)
        variant = {key: value for key, value in (shared | own).items() if value is not None}
        if "config" not in variant:
            raise CorefError(f"{place} has no `config`, and there is none at the top of the study")
        _check(_Data, variant.get("test", {}), f"`test` of {place}")
        if "source_test" in variant:
            _check(_SourceData, variant["source_test"], f"`source_test` of {place}")
        folder = folder_name(variant["name"])
        if not folder or folder in found:
            raise CorefError(f"the name of {place} needs letters or digits that set it apart")
        found[folder] = variant
    return list(found.values())


def _check(schema: type[BaseModel], settings: Json, place: str) -> None:
    try:
        validated(schema, settings)
    except CorefError as error:
        raise CorefError(f"{place}: {error}") from None
