"""A cell's folder: what it was asked to do, and what came of it."""

import hashlib
from collections.abc import Iterator
from dataclasses import asdict
from functools import lru_cache
from pathlib import Path
from typing import Any

from coref_plugin._util.files import atomic_write, write_json
from coref_plugin.archive import unpacking
from coref_plugin.errors import CorefError
from coref_plugin.formats import request
from coref_plugin.formats.source import Source
from coref_plugin.study.grid import Cell
from coref_plugin.study.spec import Json


def read_json(path: Path) -> Any:
    source = Source(path)
    return source.json(source.text())


def _inputs(cell: Cell) -> dict[str, Path | CorefError]:
    """The files and folders that a cell reads, by their role, or why one cannot be found."""
    named = {f"{split} data": data["data_path"] for split, data in cell.data.items()}
    named["training data"] = cell.config["train_data_path"] if cell.trains else None
    named["predictions"] = cell.predictions
    named["source archive"] = None if cell.predictions else cell.source
    found: dict[str, Path | CorefError] = {}
    for role, name in named.items():
        if name is not None:
            try:
                is_archive = role == "source archive"
                found[role] = unpacking.locate(name) if is_archive else request.locate(name)[0]
            except CorefError as error:
                found[role] = error
    return found


class CellFolder:
    def __init__(self, output: Path, cell: Cell) -> None:
        self.cell = cell
        self.path = output / "cells" / cell.name
        self.run = self.path / "run"
        self.log = self.path / "log.txt"
        self.result = self.path / "result.json"
        self.error = self.path / "error.txt"
        self._settings = self.path / "settings.json"

    @property
    def status(self) -> str:
        return "done" if self.result.exists() else "failed" if self.error.exists() else "pending"

    def record(self) -> Json:
        """This cell's entry in the results file."""
        cell, status = self.cell, self.status
        record = {"name": cell.name, "variant": cell.variant, **cell.position, "status": status}
        if status == "failed":
            record["error"] = self.error.read_text(encoding="utf-8").strip()
        return record | (read_json(self.result) if status == "done" else {})

    def fail(self, cause: str) -> None:
        with atomic_write(self.error) as file:
            file.write(cause)

    def save_settings(self) -> None:
        write_json(self._settings, self._current_settings())

    def check(self) -> None:
        """Name a missing input, and never mix results with ones from other settings."""
        if self.status != "done":
            for role, path in _inputs(self.cell).items():
                if isinstance(path, CorefError):
                    raise CorefError(f"the {role} of {self.cell.name}: {path}")
        if self.status == "failed" or not self._settings.exists():
            return
        changed = next(_changes(read_json(self._settings), self._current_settings()), None)
        if changed:
            raise CorefError(
                f"{self.path} was run with another `{changed}`; "
                "delete that folder, or give the study another output folder"
            )

    def _current_settings(self) -> Json:
        settings = asdict(self.cell)
        del settings["variant"], settings["keep_weights"]
        settings["content"] = {
            role: _digest(path, path.stat().st_mtime_ns)
            for role, path in _inputs(self.cell).items()
            if isinstance(path, Path) and path.is_file()
        }
        return settings


@lru_cache
def _digest(path: Path, _modified: int) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _changes(old: Any, new: Any, place: str = "") -> Iterator[str]:
    if isinstance(old, dict) and isinstance(new, dict):
        # A finished cell's input may since have been deleted, which changes nothing.
        keys = old.keys() & new.keys() if place == "content" else old.keys() | new.keys()
        for key in sorted(keys):
            yield from _changes(old.get(key), new.get(key), f"{place}.{key}".lstrip("."))
    elif old != new:
        yield place
