"""Zip and tar files, which are read as the folders that they unpack to."""

import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from coref_plugin.errors import FormatError
from coref_plugin.formats.files import matches, walk

PATTERNS = ("*.zip", "*.tar", "*.tgz")
UNPACKED_BYTES = 2 * 1024**3
MEMBERS = 200_000
_DAMAGE = (zipfile.BadZipFile, tarfile.TarError, zlib.error, EOFError, RuntimeError, OSError)


def is_packed(path: Path) -> bool:
    return path.is_file() and matches(path, PATTERNS)


@contextmanager
def unpacked(path: Path) -> Iterator[Path]:
    """A temporary folder. A zip inside, as INCEpTION makes for a document, is unpacked too."""
    with TemporaryDirectory() as temporary:
        folder, room = Path(temporary), _Room(path)
        try:
            (_unzip if matches(path, ["*.zip"]) else _untar)(path, folder, room)
            for inner in walk(folder):
                if matches(inner, ["*.zip"]):
                    _unzip(inner, inner.with_suffix(""), room)
                    inner.unlink()
        except _DAMAGE as error:
            # zipfile quotes the whole record of a member that needs a password.
            cause = "it needs a password" if "encrypted" in str(error) else error
            raise FormatError(path, None, f"this cannot be unpacked: {cause}") from None
        yield folder


class _Room:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.size = self.members = 0

    def take(self, size: int) -> None:
        self.size += size
        self.members += 1
        if self.size > UNPACKED_BYTES or self.members > MEMBERS:
            cause = f"this is over the limit of {UNPACKED_BYTES:,} bytes or {MEMBERS:,} files"
            raise FormatError(self.path, None, f"{cause}; unpack it, and name the folder")


def _unzip(path: Path, folder: Path, room: _Room) -> None:
    with zipfile.ZipFile(path) as archive:
        for member in archive.infolist():
            room.take(member.file_size)
        archive.extractall(folder)  # which keeps each member inside the folder, and makes no link


def _untar(path: Path, folder: Path, room: _Room) -> None:
    with tarfile.open(path) as archive:
        for member in archive:
            room.take(member.size)
            archive.extract(member, folder, filter="data")
