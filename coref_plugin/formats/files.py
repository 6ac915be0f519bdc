"""Finding the files of a folder."""

import os
from collections.abc import Sequence
from fnmatch import fnmatchcase
from pathlib import Path

from coref_plugin.errors import FormatError

ABOUT = ("readme*", "licen[sc]e*")


def without_gz(path: Path) -> Path:
    return path.with_suffix("") if path.suffix.lower() == ".gz" else path


def matches(path: Path, patterns: Sequence[str]) -> bool:
    """Whether the name, in any letter case and without .gz, fits one of the lower-case patterns."""
    name = path.name.lower().removesuffix(".gz")
    return any(fnmatchcase(name, pattern) for pattern in patterns)


def sibling(path: Path, suffix: str) -> Path | None:
    """The file beside this one that has its name and another suffix."""
    names = (suffix, suffix.upper(), f"{suffix}.gz")
    return next((f for n in names if (f := without_gz(path).with_suffix(n)).is_file()), None)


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
    """The file itself, whatever its name, or a folder's files that fit the patterns.

    A gzipped copy beside its original is not read a second time.
    """
    if not path.is_dir():
        return [path]
    found = [file for file in walk(path) if matches(file, patterns)]
    if not found:
        raise FormatError(path, None, f"this folder holds no {' or '.join(patterns)} file")
    return [file for file in found if without_gz(file) == file or not without_gz(file).is_file()]
