"""Work in parts, each stored whole under the hash of its input.

A part that exists is done, whichever process did it. So a run resumes with any number of
processes, and a changed document or model can never be answered from an old part.
"""

import json
import os
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from datetime import timedelta
from functools import cache
from hashlib import sha256
from pathlib import Path

from pydantic import TypeAdapter

from coref_plugin._util.files import atomic_write
from coref_plugin.document import Document
from coref_plugin.errors import CorefError

# Enough short documents to fill the encoder's batches, and few enough to lose in a kill.
PART_CHARACTERS = 20_000
_LEAST_SIZE = 100  # what even an empty document counts for

Predict = Callable[[list[Document]], Iterable[Document]]


@dataclass
class Part:
    documents: list[Document]
    faults: list[str]


@dataclass(frozen=True)
class Worker:
    """This process's place among those that `torchrun` started."""

    rank: int = 0
    count: int = 1
    local_rank: int = 0

    @classmethod
    def from_environment(cls) -> "Worker":
        if "RANK" not in os.environ or "MASTER_ADDR" not in os.environ:
            return cls()
        names = ("RANK", "WORLD_SIZE", "LOCAL_RANK")
        return cls(*(int(os.environ.get(name, name == "WORLD_SIZE")) for name in names))

    @contextmanager
    def together(self) -> Iterator[None]:
        """No process leaves the block until all have finished it."""
        if self.count == 1:
            yield
            return
        from torch import distributed

        # One book can keep a process busy for hours. If a process dies, torchrun stops the rest.
        distributed.init_process_group("gloo", timeout=timedelta(days=30))
        try:
            yield
            distributed.barrier()
        finally:
            distributed.destroy_process_group()


def size_of(document: Document) -> int:
    return max(len(document.text or " ".join(document.words)), _LEAST_SIZE)


def grouped(documents: Iterable[Document]) -> Iterator[list[Document]]:
    group, size = [], 0
    for document in documents:
        group.append(document)
        size += size_of(document)
        if size >= PART_CHARACTERS:
            yield group
            group, size = [], 0
    if group:
        yield group


def work(documents: list[Document], predict: Predict) -> Part:
    """A document that the model refuses does not take the others of its part with it."""
    try:
        return Part(list(predict(documents)), [])
    except CorefError as error:
        if len(documents) == 1:
            return Part([], [f"document {documents[0].id!r}: {error}"])
    alone = [work([document], predict) for document in documents]
    return Part([d for p in alone for d in p.documents], [f for p in alone for f in p.faults])


class Store:
    """The finished parts of one output file, in a hidden folder beside it."""

    def __init__(self, output: Path, settings: str) -> None:
        self.folder = output.with_name(f".{output.name}.parts")
        self.folder.mkdir(parents=True, exist_ok=True)
        self._settings = settings

    def name(self, documents: list[Document]) -> str:
        return sha256(repr((self._settings, documents)).encode()).hexdigest()[:32]

    def save(self, name: str, part: Part) -> None:
        with atomic_write(self.folder / name) as file:
            file.write(json.dumps(asdict(part)))

    def load(self, name: str) -> Part | None:
        try:
            return _part().validate_json((self.folder / name).read_bytes())
        except (FileNotFoundError, ValueError):  # not done, or cut short by a power failure
            return None

    def each(self, names: Iterable[str]) -> Iterator[Part]:
        for name in names:
            if (part := self.load(name)) is None:
                raise CorefError(
                    f"a part is missing from {self.folder}: all processes must share that folder, "
                    "and the input must not change. Run the command again to finish"
                )
            yield part

    def remove(self) -> None:
        shutil.rmtree(self.folder)


@cache
def _part() -> TypeAdapter[Part]:
    return TypeAdapter(Part)
