"""Outputs of frozen encoder layers, kept on disk across epochs, folds and runs."""

import os
from functools import cached_property
from pathlib import Path

import numpy
import torch
from torch import Tensor

_HALF_MAX = torch.finfo(torch.float16).max


def cache_folder(name: str) -> Path:
    """Never from a config: an archive must not choose where we read and write."""
    root = os.environ.get("COREF_CACHE") or Path.home() / ".cache" / "coref_plugin"
    folder = Path(root) / name
    folder.mkdir(parents=True, exist_ok=True)
    return folder


class LayerCache:
    """One half-precision array a key. Once `limit_gb` is used, nothing more is stored."""

    def __init__(self, limit_gb: float) -> None:
        self._limit = limit_gb * 1e9

    @cached_property
    def _folder(self) -> Path:
        return cache_folder("layers")

    @cached_property
    def _used(self) -> int:
        return sum(path.stat().st_size for path in self._folder.glob("*.npy"))

    def get(self, key: str) -> Tensor | None:
        try:
            return torch.from_numpy(numpy.load(self._folder / f"{key}.npy"))
        except (FileNotFoundError, EOFError, ValueError):  # absent, or cut short by a crash
            return None

    def put(self, key: str, states: Tensor) -> Tensor:
        """Give `states` as `get` would, so that a first epoch sees what later ones do."""
        half = states.float().clamp(-_HALF_MAX, _HALF_MAX).half().cpu()
        if self._used + half.nbytes <= self._limit:
            unfinished = self._folder / f"{key}.{os.getpid()}.part"
            with unfinished.open("wb") as file:
                numpy.save(file, half.numpy())
            unfinished.replace(self._folder / f"{key}.npy")
            self._used += half.nbytes
        return half
