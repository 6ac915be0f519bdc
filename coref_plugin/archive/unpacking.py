"""Finding an archive, and unpacking it with care. Nothing here imports torch or AllenNLP."""

import gzip
import json
import os
import tarfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import Any

from coref_plugin._util.files import AnyPath
from coref_plugin.errors import CorefError

BUNDLED = Path(__file__).parent.parent / "bundled"
CONFIG = "config.json"

MAX_BYTES = 20 * 10**9
MAX_MEMBERS = 10_000
# Floats barely shrink, so an archive that grows this much is not a model.
MAX_GROWTH = 100
ANY_GROWTH_UP_TO = 10**8

DAMAGE = (tarfile.TarError, gzip.BadGzipFile, EOFError, zlib.error)


class MissingArchive(CorefError, FileNotFoundError):
    """AllenNLP's callers expect the second."""


def bundled() -> dict[str, Path]:
    return {path.name.removesuffix(".tar.gz"): path for path in sorted(BUNDLED.glob("*.tar.gz"))}


def locate(name_or_path: AnyPath) -> Path:
    """The file or folder of an archive. A bundled model's name wins over a folder of that name."""
    if isinstance(name_or_path, str) and name_or_path in bundled():
        return bundled()[name_or_path]
    path = Path(name_or_path).expanduser()
    if not os.fspath(name_or_path) or not path.exists():
        raise MissingArchive(
            f"the archive '{name_or_path}' does not exist, nor is it a bundled model "
            f"({', '.join(bundled())})"
        )
    return path


def lasting_name(name_or_path: AnyPath) -> str:
    """A bundled model's name, or a path that holds from any folder."""
    return str(name_or_path if name_or_path in bundled() else locate(name_or_path).absolute())


def stamp(name_or_path: AnyPath) -> tuple[tuple[int, int], ...]:
    """Changes when the archive's weights do."""
    path = locate(name_or_path)
    files = sorted(path.glob("*.th")) if path.is_dir() else [path]
    return tuple((file.stat().st_size, file.stat().st_mtime_ns) for file in files)


def model_keys(name_or_path: AnyPath) -> dict[str, Any]:
    """The config's `model`, without unpacking. Empty if it cannot be read: loading says why."""
    path = locate(name_or_path)
    try:
        if path.is_dir():
            return dict(json.loads((path / CONFIG).read_bytes())["model"])
        with tarfile.open(path) as archive:
            member = next(each for each in archive if PurePosixPath(each.name).parts == (CONFIG,))
            file: Any = archive.extractfile(member)
            return dict(json.loads(file.read(ANY_GROWTH_UP_TO))["model"])
    except (*DAMAGE, OSError, ValueError, LookupError, TypeError, AttributeError, StopIteration):
        return {}


@contextmanager
def unpacked(name_or_path: AnyPath) -> Iterator[Path]:
    """The archive as a folder. A `CorefError` raised meanwhile gains the archive's name."""
    path = locate(name_or_path)
    try:
        if path.is_dir():
            yield path
        else:
            with TemporaryDirectory() as folder:
                _extract(path, folder)
                yield Path(folder)
    except CorefError as error:
        raise CorefError(f"{name_or_path}: {error}") from error


def _extract(path: Path, folder: str) -> None:
    limit = min(max(MAX_GROWTH * path.stat().st_size, ANY_GROWTH_UP_TO), MAX_BYTES)
    too_large = CorefError(f"it unpacks to over its limit of {limit:,} bytes")
    size = 0
    try:
        with tarfile.open(path) as archive:
            for count, member in enumerate(archive, 1):
                _check_member(member, count)
                if (size := size + member.size) > limit:
                    raise too_large
                archive.extract(member, folder, filter="data")
            while archive.fileobj.read(2**20):  # gzip compares its checksum only at the very end
                if archive.fileobj.tell() > limit + 2**20:
                    raise too_large
    except DAMAGE as error:
        raise CorefError("it is not a .tar.gz archive, or it is damaged") from error
    except OSError as error:
        raise CorefError(f"it cannot be unpacked in {Path(folder).parent}: {error}") from None


def _check_member(member: tarfile.TarInfo, count: int) -> None:
    name = PurePosixPath(member.name)
    if name.is_absolute() or ".." in name.parts:
        raise CorefError(f"its member {member.name!r} would lie outside its folder")
    if not (member.isfile() or member.isdir()):
        raise CorefError(f"its member {member.name!r} is not a plain file or folder")
    if count > MAX_MEMBERS:
        raise CorefError(f"it has over the limit of {MAX_MEMBERS:,} members")
