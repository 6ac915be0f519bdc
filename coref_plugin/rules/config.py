"""A teacher's settings from a JSON or jsonnet file."""

from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, Field

from coref_plugin._util import jsonnet
from coref_plugin._util.validation import Identifier, validated
from coref_plugin.formats.source import Source


class _Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    sieves: Identifier | list[str] = Field("", description="a preset or a list of names")
    conventions: str = Field("", description="a name")
    singletons: bool = Field(False, description="true or false")
    word_lists: dict[str, str] = Field({}, description="a file for each list")
    pipeline: str = Field("", description="the name of a spaCy pipeline")


def read_config(path: Path) -> dict[str, Any]:
    """Arguments for `Teacher`. The paths of word lists count from the file's folder."""
    with Source(path).at(None):
        settings = validated(_Settings, jsonnet.evaluate(path))
    lists = {name: path.parent / file for name, file in settings.word_lists.items()}
    return settings.model_dump(exclude_unset=True) | {"word_lists": lists}
