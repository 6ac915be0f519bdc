"""Outputs of frozen encoder layers, kept on disk across epochs, folds and runs."""

import logging
import os
from functools import cached_property
from pathlib import Path

import numpy
import torch
from torch import Tensor

from coref_plugin._util.files import atomic_path

logger = logging.getLogger(__name__)

_HALF_MAX = torch.finfo(torch.float16).max


def cache_folder(name: str) -> Path:
    """Never from a config: an archive must not choose where we read and write."""
    root = os.environ.get("COREF_CACHE") or Path.home() / ".cache" / "coref_plugin"
    return Path(root) / name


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
        except (OSError, EOFError, ValueError):  # absent, or cut short by a crash
            return None

    def put(self, key: str, states: Tensor) -> Tensor:
        """Give `states` as `get` would, so that a first epoch sees what later ones do."""
        half = states.float().clamp(-_HALF_MAX, _HALF_MAX).half().cpu()
        try:
            if self._used + half.nbytes <= self._limit:
                with atomic_path(self._folder / f"{key}.npy") as draft, draft.open("wb") as file:
                    numpy.save(file, half.numpy())
                self._used += half.nbytes
        except OSError as error:
            logger.warning("Going on without the cache in %s: %s", self._folder, error)
            self._limit = 0
        return half
