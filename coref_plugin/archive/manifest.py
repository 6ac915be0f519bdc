"""`coref.json`, which makes an archive ours, and the reading of an archive's other JSON."""

import json
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict

from coref_plugin import limits
from coref_plugin._util.files import write_json
from coref_plugin._util.validation import validated
from coref_plugin.errors import CorefError

FORMAT_VERSION = 1
MANIFEST = "coref.json"


class Manifest(BaseModel):
    model_config = ConfigDict(frozen=True, strict=True)

    encoder: str  # its name on the hub, or its folder
    slim: bool
    # Fingerprints of the tensors that still equal the published encoder's. Slim archives omit them.
    pretrained: dict[str, str]
    tokenizer: str
    format_version: int = FORMAT_VERSION

    def write(self, folder: Path) -> None:
        write_json(folder / MANIFEST, self.model_dump())

    @classmethod
    def read(cls, folder: Path) -> "Manifest":
        if not (folder / MANIFEST).is_file():
            raise CorefError(f"it has no {MANIFEST}, so coref_plugin did not make it")
        fields = read_member(folder / MANIFEST)
        if (version := fields.get("format_version")) != FORMAT_VERSION:
            raise CorefError(
                f"its format version is {version!r} and this release reads {FORMAT_VERSION}: "
                "upgrade coref_plugin"
            )
        try:
            return validated(cls, fields)
        except CorefError as error:
            raise CorefError(f"{MANIFEST}: {error}") from None


def read_member(path: Path) -> dict[str, Any]:
    """A JSON object. Errors leave the folder out, as it may be a temporary one."""
    try:
        if path.stat().st_size > limits.CHARACTERS:
            raise CorefError(f"{path.name} is over the limit of {limits.CHARACTERS:,} bytes")
        value = json.loads(path.read_bytes())
    except FileNotFoundError:
        raise CorefError(f"it has no {path.name}") from None
    except (ValueError, RecursionError) as error:
        raise CorefError(f"{path.name} is not plain JSON: {error}") from None
    if not isinstance(value, dict):
        raise CorefError(f"{path.name} is not a JSON object")
    return value
