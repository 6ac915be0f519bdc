"""Writing files so that a failure leaves the old one alone."""

import gzip
import io
import json
import os
import re
import shutil
import sys
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO

from coref_plugin.errors import CorefError

AnyPath = str | os.PathLike[str]

STANDARD = "-"
"""The path that stands for standard input or output."""

_DESCRIPTOR = re.compile(r"/dev/(stdin|stdout|stderr|fd/\d+)|/proc/.+/fd/\d+")


def is_stream(path: AnyPath) -> bool:
    """A pipe, a device, or an open descriptor such as /dev/stdout, wherever that leads."""
    named = Path(path).absolute()
    names = [named, named.parent / named.readlink()] if named.is_symlink() else [named]
    if os.fspath(path) == STANDARD or any(_DESCRIPTOR.fullmatch(str(name)) for name in names):
        return True
    return named.is_fifo() or named.is_char_device()


def same_file(one: AnyPath, other: AnyPath) -> bool:
    """Under any spelling or link."""
    return os.path.isfile(one) and os.path.isfile(other) and os.path.samefile(one, other)


@contextmanager
def atomic_path(path: AnyPath) -> Iterator[Path]:
    """Where to write a file or folder that becomes `path` only if the block ends without error."""
    target = Path(path).resolve()
    draft = target.with_name(f".{uuid.uuid4().hex}.part")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        yield draft
        if target.is_file():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        if error.errno and str(error.filename or draft) == str(draft):  # a full disk names no file
            error.filename = os.fspath(path)
        raise
    finally:
        if os.path.isdir(draft):
            shutil.rmtree(draft)
        elif os.path.exists(draft):
            draft.unlink()


@contextmanager
def atomic_write(path: AnyPath) -> Iterator[TextIO]:
    """A UTF-8 text file over `atomic_path`, gzipped if so named. A stream is added to."""
    if os.fspath(path) == STANDARD:
        yield sys.stdout
    elif Path(path).is_dir():
        raise CorefError(f"{path} is a folder; name a file to write")
    elif is_stream(path):
        with open(path, "a", encoding="utf-8", newline="") as stream:
            yield stream
    else:
        with atomic_path(path) as draft, open(draft, "xb") as raw:
            zipped = Path(path).suffix.lower() == ".gz"
            # With no name and no time in its header, the same text gives the same bytes.
            binary: Any = gzip.GzipFile("", "wb", 6, raw, mtime=0) if zipped else raw
            with io.TextIOWrapper(binary, "utf-8", newline="") as file:
                yield file


def write_json(path: AnyPath, content: Any) -> None:
    with atomic_write(path) as file:
        file.write(json.dumps(content, indent=1, ensure_ascii=False) + "\n")
