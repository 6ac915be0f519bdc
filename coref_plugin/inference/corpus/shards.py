"""Prediction on Ray Data: one task reads, and actors each resolve and write a shard at a time.

A shard is written whole, under its number and the hash of its input. So one that is done twice,
after a worker's death, replaces itself, and one that exists need not be done again.
"""

import pickle
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from hashlib import sha256
from pathlib import Path
from typing import Any

from coref_plugin import formats
from coref_plugin._util.progress import note
from coref_plugin.document import Document
from coref_plugin.errors import CorefError, plain_message
from coref_plugin.formats.tables.rows import Rows
from coref_plugin.inference.corpus.job import Summary
from coref_plugin.inference.corpus.outputs import Writer, table_writer
from coref_plugin.inference.corpus.parts import size_of, work
from coref_plugin.inference.corpus.prediction import Prediction
from coref_plugin.inference.corpus.ray_cluster import cluster

SHARD_CHARACTERS = 500_000
DONE = "_SUCCESS"
_SUFFIXES = {"resolved": "txt", "entities": "csv"}
_FORMATS = ("jsonl", "conll", "conllu", "csv", "tsv", "parquet", "html", *_SUFFIXES)
_OWN = re.compile(rf"\.?part-\d+-[0-9a-f]{{16}}\..*|{DONE}")


@dataclass
class _Shard:
    documents: list[Document] = field(default_factory=list)
    rows: list[Rows] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)
    size: int = 0


def write_shards(
    address: str,
    paths: list[str],
    reading: dict[str, Any],
    prediction: Prediction,
    writer: Writer,
    folder: Path,
    quiet: bool,
) -> Summary:
    """All machines must see the paths, the model and the folder under the same names."""
    if writer.format not in _FORMATS:
        raise CorefError(f"--ray cannot write {writer.format}; choose from {', '.join(_FORMATS)}")
    table_writer(writer, folder / "part", bool(reading.get("text_column")))  # it may refuse
    if folder.exists() and not (
        folder.is_dir() and all(_OWN.match(p.name) for p in folder.iterdir())
    ):
        raise CorefError(f"--ray writes a folder of shards, and {folder} holds something else")
    summary, names = Summary(), {DONE}
    with cluster(address) as ray:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / DONE).unlink(missing_ok=True)
        source = {"paths": paths, "reading": reading, "size": SHARD_CHARACTERS}
        for row in _run(ray, source, prediction, writer, folder, quiet):
            done, name = pickle.loads(row["result"])
            if isinstance(done, str):
                raise CorefError(done)
            names.add(name)
            summary.written += done.written
            summary.resumed += done.resumed
            summary.skipped += done.skipped
            for fault in done.skipped:
                note(f"coref: skipped: {fault}")
    if summary.written or not summary.skipped:  # if nothing was usable, older shards stay
        for stale in (path for path in folder.iterdir() if path.name not in names):
            stale.unlink()
        (folder / DONE).touch()
    return summary


def _run(
    ray: Any,
    source: dict[str, Any],
    prediction: Prediction,
    writer: Writer,
    folder: Path,
    quiet: bool,
) -> Iterator[dict[str, Any]]:
    resources = ray.cluster_resources()
    gpus = int(resources.get("GPU", 0)) * (prediction.runtime != "int8")
    context = ray.data.DataContext.get_current()
    context.enable_progress_bars = not quiet
    context.target_max_block_size = 1  # a block is the unit of work, and should be one shard
    prediction = replace(prediction, device="cuda" if gpus else "cpu")
    shards = ray.data.from_items([0]).flat_map(_read, fn_kwargs=source, num_cpus=0)
    results = shards.map(
        _Actor,
        fn_constructor_args=(prediction, writer, folder),
        compute=ray.data.ActorPoolStrategy(min_size=1, max_size=gpus or int(resources["CPU"])),
        num_cpus=0 if gpus else 1,
        num_gpus=int(gpus > 0),
    )
    return results.iter_rows()


def _read(
    _: object, paths: list[str], reading: dict[str, Any], size: int
) -> Iterator[dict[str, Any]]:
    for number, shard in enumerate(_shards(paths, reading, size)):
        yield {"number": number, "shard": pickle.dumps(shard)}


def _shards(paths: list[str], reading: dict[str, Any], size: int) -> Iterator[_Shard]:
    """A run of a table's rows is never parted from its documents."""
    shards = [_Shard()]

    def keep(rows: Rows) -> None:
        if shards[-1].size >= size:
            shards.append(_Shard())
        shards[-1].rows.append(rows)

    options: dict[str, Any] = reading | {
        "skip_bad": lambda fault: shards[-1].faults.append(str(fault))
    }
    for document in formats.read(paths, **options, on_rows=keep):
        if shards[-1].size >= size and not shards[-1].rows:
            shards.append(_Shard())
        shards[-1].documents.append(document)
        shards[-1].size += size_of(document)
        while len(shards) > 1:
            yield shards.pop(0)
    yield from shards


class _Actor:
    """Loads the model once, for its first shard."""

    def __init__(self, prediction: Prediction, writer: Writer, folder: Path) -> None:
        self._prediction, self._writer, self._folder = prediction, writer, folder

    def __call__(self, row: dict[str, Any]) -> dict[str, bytes]:
        result: tuple[Summary | str, str]
        try:
            result = self._write(row["number"], pickle.loads(row["shard"]))
        except (CorefError, OSError) as error:  # Ray would give it as a traceback
            result = plain_message(error) or str(error), ""
        return {"result": pickle.dumps(result)}

    def _write(self, number: int, shard: _Shard) -> tuple[Summary, str]:
        tables = [list(rows.records()) for rows in shard.rows]
        content = repr((self._prediction.identity(), self._writer, shard.documents, tables))
        format = self._writer.format
        suffix = "jsonl" if shard.rows and format == "resolved" else _SUFFIXES.get(format, format)
        name = f"part-{number:06}-{sha256(content.encode()).hexdigest()[:16]}.{suffix}"
        path, count = self._folder / name, len(shard.documents)
        if path.exists():
            return Summary(count, shard.faults, count), name
        part = work(shard.documents, self._prediction)
        table = table_writer(self._writer, path, of_table=True) if shard.rows else None
        if table:
            for rows in shard.rows:
                table.keep(rows)
        if part.documents or shard.rows:
            (table or self._writer).write(part.documents, path)
        return Summary(len(part.documents), shard.faults + part.faults), name
