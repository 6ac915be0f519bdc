"""The files of an archive or of a run's folder. Nothing here imports AllenNLP."""

import json
import os
import pickle
import tarfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

from coref_plugin.errors import CorefError

if TYPE_CHECKING:
    from torch import Tensor

FORMAT_VERSION = 1
BUNDLED = Path(__file__).parent.parent / "bundled"

CONFIG = "config.json"
MANIFEST = "coref.json"
ENCODER = "encoder"  # the encoder's config and tokenizer; absent when slim
WEIGHTS = "weights.th"
BEST = "best.th"  # a run's folder splits WEIGHTS into these two
FROZEN = "frozen.th"

AnyPath = str | os.PathLike[str]


@dataclass(frozen=True)
class Manifest:
    encoder: str  # its name on the hub, or its folder
    slim: bool
    # Fingerprints of the tensors that still equal the published encoder's. Slim archives omit them.
    pretrained: dict[str, str]
    tokenizer: str
    format_version: int = FORMAT_VERSION

    def write(self, folder: Path) -> None:
        (folder / MANIFEST).write_text(json.dumps(asdict(self), indent=1), encoding="utf-8")

    @classmethod
    def read(cls, folder: Path) -> "Manifest":
        if not (folder / MANIFEST).is_file():
            raise CorefError(f"it has no {MANIFEST}, so coref_plugin did not make it")
        fields = read_json(folder / MANIFEST)
        if (version := fields.get("format_version")) != FORMAT_VERSION:
            raise CorefError(
                f"its format version is {version!r} and this release reads {FORMAT_VERSION}: "
                "upgrade coref_plugin"
            )
        kinds = {"encoder": str, "slim": bool, "pretrained": dict, "tokenizer": str}
        for key, kind in kinds.items():
            if not isinstance(fields.get(key), kind):
                raise CorefError(f"{MANIFEST} has no valid {key!r}")
        return cls(**{key: fields[key] for key in kinds})


class Stored:
    """An unpacked archive, or the folder of a run."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.manifest = Manifest.read(folder)
        self.config = read_json(folder / CONFIG)
        if not isinstance(self.config.get("model"), dict):
            raise CorefError(f"{CONFIG} has no model")

    def tensors(self, weights: AnyPath | None = None) -> dict[str, "Tensor"]:
        """All that is stored, with the tensors of the file `weights` in place of the trained."""
        names = (WEIGHTS,) if (self.folder / WEIGHTS).exists() else (FROZEN, BEST)
        files = [self.folder / name for name in names if not (weights and name == BEST)]
        if weights and Path(weights) not in files:
            files.append(Path(weights))
        return {name: tensor for file in files for name, tensor in _read_tensors(file).items()}

    def pack(
        self, path: Path, tensors: Mapping[str, "Tensor"], extras: tuple[Path, ...] = ()
    ) -> None:
        """Writes an archive of the folder with `tensors` as its weights."""
        # Gzip takes longer over a whole encoder than an epoch does, and floats barely shrink.
        level = 6 if self.manifest.slim else 0
        names = [CONFIG, MANIFEST, "meta.json", "vocabulary"]
        names += [] if self.manifest.slim else [ENCODER]
        with TemporaryDirectory(dir=path.parent) as scratch:
            save_tensors(tensors, Path(scratch, WEIGHTS))
            packed = Path(scratch, "model.tar.gz")
            with tarfile.open(packed, "w:gz", compresslevel=level, dereference=True) as archive:
                for member in [*(self.folder / name for name in names), *extras]:
                    if member.exists():
                        archive.add(member, member.relative_to(self.folder), filter=_anonymous)
                archive.add(Path(scratch, WEIGHTS), WEIGHTS, filter=_anonymous)
            packed.replace(path)


def locate(name_or_path: AnyPath) -> Path:
    """The file or folder of an archive. A bundled model's name wins over a folder of that name."""
    bundled = {path.name.removesuffix(".tar.gz"): path for path in BUNDLED.glob("*.tar.gz")}
    if isinstance(name_or_path, str) and name_or_path in bundled:
        return bundled[name_or_path]
    path = Path(name_or_path).expanduser()
    if not os.fspath(name_or_path) or not path.exists():
        names = f", nor is it a bundled model ({', '.join(sorted(bundled))})" if bundled else ""
        raise CorefError(f"the archive '{name_or_path}' does not exist{names}")
    return path


def stamp(name_or_path: AnyPath) -> list[tuple[int, int]]:
    """Changes when the archive's weights do."""
    path = locate(name_or_path)
    files = sorted(path.glob("*.th")) if path.is_dir() else [path]
    return [(file.stat().st_size, file.stat().st_mtime_ns) for file in files]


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


def read_json(path: Path) -> dict[str, Any]:
    try:
        value = json.loads(path.read_bytes())
    except FileNotFoundError:
        raise CorefError(f"it has no {path.name}") from None
    except (ValueError, RecursionError) as error:
        raise CorefError(f"{path.name} is not plain JSON: {error}") from None
    if not isinstance(value, dict):
        raise CorefError(f"{path.name} is not a JSON object")
    return value


def save_tensors(tensors: Mapping[str, "Tensor"], path: Path) -> None:
    import torch

    partial = path.with_suffix(".partial")
    torch.save(dict(tensors), partial)
    partial.replace(path)


def _read_tensors(path: Path) -> dict[str, "Tensor"]:
    import torch

    if not path.is_file():
        raise CorefError(f"it has no {path.name}")
    problem = f"{path.name} is damaged, or holds something other than tensors"
    try:
        tensors = torch.load(path, map_location="cpu", weights_only=True, mmap=True)
    except (pickle.UnpicklingError, RuntimeError, OSError, EOFError) as error:
        raise CorefError(problem) from error
    if not isinstance(tensors, dict) or not all(map(torch.is_tensor, tensors.values())):
        raise CorefError(problem)
    return tensors


def _extract(path: Path, folder: str) -> None:
    try:
        with tarfile.open(path) as archive:
            for member in archive:
                name = PurePosixPath(member.name)
                if name.is_absolute() or ".." in name.parts:
                    raise CorefError(f"its member {member.name!r} would lie outside its folder")
                if not (member.isfile() or member.isdir()):
                    raise CorefError(f"its member {member.name!r} is not a plain file or folder")
                archive.extract(member, folder, filter="data")
    except (tarfile.TarError, EOFError, zlib.error) as error:
        raise CorefError("it is not a .tar.gz archive, or it is damaged") from error


def _anonymous(member: tarfile.TarInfo) -> tarfile.TarInfo:
    return member.replace(uid=0, gid=0, uname="", gname="", deep=False)
