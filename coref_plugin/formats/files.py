"""Finding the files of a folder."""

import os
from collections.abc import Sequence
from fnmatch import fnmatchcase
from pathlib import Path

from coref_plugin.errors import FormatError


def matches(path: Path, patterns: Sequence[str]) -> bool:
    """Whether the file's name, in any letter case, fits one of the lower-case patterns."""
    return any(fnmatchcase(path.name.lower(), pattern) for pattern in patterns)


def walk(folder: Path) -> list[Path]:
    """Every file under the folder in a fixed order, without what editors and archivers add."""
    found: list[Path] = []
    seen = set()
    for parent, folders, names in os.walk(folder, followlinks=True):
        real = os.path.realpath(parent)
        if real in seen:
            folders.clear()
            continue
        seen.add(real)
        folders[:] = sorted(name for name in folders if not name.startswith((".", "__MACOSX")))
        found += (Path(parent, name) for name in names if not name.startswith("."))
    return sorted(found)


def find(path: Path, patterns: Sequence[str]) -> list[Path]:
    """The file itself, whatever its name, or a folder's files that fit the patterns."""
    if not path.is_dir():
        return [path]
    found = [file for file in walk(path) if matches(file, patterns)]
    if not found:
        raise FormatError(path, None, f"this folder holds no {' or '.join(patterns)} file")
    return found
