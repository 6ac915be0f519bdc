"""Which documents a model's earlier rounds trained on, and which they held out."""

import hashlib
from pathlib import Path

from pydantic import BaseModel

from coref_plugin._util.files import write_json
from coref_plugin._util.validation import validated
from coref_plugin.archive.contents import HISTORY
from coref_plugin.archive.manifest import read_member
from coref_plugin.document import Document


def fingerprint(document: Document) -> str:
    """Of its characters alone: a tool may change a document's id, its spacing and its tokens."""
    characters = "".join("".join(document.words).split())
    return hashlib.sha256(characters.encode()).hexdigest()[:16]


class History(BaseModel):
    """Fingerprints. It travels in the archive, so it follows the model and holds no text."""

    trained: set[str] = set()
    held_out: set[str] = set()
    cut: set[str] = set()
    """Documents whose start was trained on, and whose end was held out."""

    @classmethod
    def read(cls, folder: Path) -> "History":
        path = folder / HISTORY
        return validated(cls, read_member(path)) if path.exists() else cls()

    def write(self, path: Path) -> None:
        write_json(path, {name: sorted(fingerprints) for name, fingerprints in self})
