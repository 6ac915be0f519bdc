"""Finding files, and writing them so that a failure leaves the old one alone."""

import os
import shutil
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from fnmatch import fnmatchcase
from pathlib import Path
from typing import TextIO

from coref_plugin.errors import CorefError, FormatError


@contextmanager
def atomic_write(path: str | os.PathLike[str]) -> Iterator[TextIO]:
    """A UTF-8 text file that takes the place of `path` only if the block ends without error."""
    if Path(path).is_dir():
        raise CorefError(f"{path} is a folder; name a file to write")
    if Path(path).exists() and not Path(path).is_file():
        # A device or a pipe, such as /dev/stdout, must be written to and not replaced.
        with open(path, "w", encoding="utf-8", newline="") as stream:
            yield stream
        return
    target = Path(path).resolve()
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".{uuid.uuid4().hex}.part")
    try:
        with open(draft, "x", encoding="utf-8", newline="") as file:
            yield file
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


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
