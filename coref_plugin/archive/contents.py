"""The files of an unpacked archive, or of a run's folder. Nothing here imports AllenNLP."""

import pickle
import tarfile
import zipfile
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from coref_plugin._util.files import AnyPath, atomic_path
from coref_plugin.archive.manifest import MANIFEST, Manifest, read_member
from coref_plugin.archive.unpacking import CONFIG
from coref_plugin.errors import CorefError

if TYPE_CHECKING:
    from torch import Tensor

HISTORY = "documents.json"  # what adaptation trained on and held out; absent without it
ENCODER = "encoder"  # the encoder's config and tokenizer; absent when slim
WEIGHTS = "weights.th"
BEST = "best.th"  # a run's folder splits WEIGHTS into these two
FROZEN = "frozen.th"


class Stored:
    """An unpacked archive, or the folder of a run."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.manifest = Manifest.read(folder)
        self.config = read_member(folder / CONFIG)
        if not isinstance(self.config.get("model"), dict):
            raise CorefError(f"{CONFIG} has no model")

    def tensors(self, weights: AnyPath | None = None) -> dict[str, "Tensor"]:
        """All that is stored, with the tensors of the file `weights` in place of the trained."""
        names = (WEIGHTS,) if (self.folder / WEIGHTS).exists() else (FROZEN, BEST)
        files = [self.folder / name for name in names if not (weights and name == BEST)]
        if weights and Path(weights) not in files:
            files.append(Path(weights))
        return {name: tensor for file in files for name, tensor in _read_tensors(file).items()}

    def own_tensors(self, weights: AnyPath | None = None) -> dict[str, "Tensor"]:
        """As `tensors`, without those that equal the published encoder's."""
        published = self.manifest.pretrained
        return {name: each for name, each in self.tensors(weights).items() if name not in published}

    def pack(
        self, path: Path, tensors: Mapping[str, "Tensor"], extras: tuple[Path, ...] = ()
    ) -> None:
        """Writes an archive of the folder with `tensors` as its weights."""
        # Gzip takes longer over a whole encoder than an epoch does, and floats barely shrink.
        level = 6 if self.manifest.slim else 0
        names = [CONFIG, MANIFEST, HISTORY, "meta.json", "vocabulary"]
        names += [] if self.manifest.slim else [ENCODER]
        with atomic_path(path) as packed, TemporaryDirectory(dir=packed.parent) as scratch:
            save_tensors(tensors, Path(scratch, WEIGHTS))
            with tarfile.open(packed, "w:gz", compresslevel=level, dereference=True) as archive:
                for member in [*(self.folder / name for name in names), *extras]:
                    if member.exists():
                        archive.add(member, member.relative_to(self.folder), filter=_anonymous)
                archive.add(Path(scratch, WEIGHTS), WEIGHTS, filter=_anonymous)


def save_tensors(tensors: Mapping[str, "Tensor"], path: Path) -> None:
    import torch

    with atomic_path(path) as draft, draft.open("wb") as file:
        torch.save(dict(tensors), file)


def _read_tensors(path: Path) -> dict[str, "Tensor"]:
    import torch

    if not path.is_file():
        raise CorefError(f"it has no {path.name}")
    problem = f"{path.name} is damaged, or holds something other than tensors"
    try:
        with zipfile.ZipFile(path) as file:  # torch.load skips the checksums
            if file.testzip():
                raise CorefError(problem)
        tensors = torch.load(path, map_location="cpu", weights_only=True, mmap=True)
    except (
        pickle.UnpicklingError,
        zipfile.BadZipFile,
        ValueError,
        RuntimeError,
        OSError,
        EOFError,
    ) as error:
        raise CorefError(problem) from error
    if not isinstance(tensors, dict) or not all(map(torch.is_tensor, tensors.values())):
        raise CorefError(problem)
    return tensors


def _anonymous(member: tarfile.TarInfo) -> tarfile.TarInfo:
    return member.replace(uid=0, gid=0, uname="", gname="", deep=False)
