"""The work of one cell: train, score, and delete the weights."""

import hashlib
import logging
import shutil
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from filelock import FileLock

from coref_plugin import formats
from coref_plugin._util.files import write_json
from coref_plugin.archive import loading
from coref_plugin.document import Document
from coref_plugin.errors import CorefError
from coref_plugin.models.stream import Options
from coref_plugin.scoring import score
from coref_plugin.scoring.corpus import count_pairs
from coref_plugin.scoring.counts import count_clusters, summarise
from coref_plugin.study import dev_size
from coref_plugin.study.grid import Cell
from coref_plugin.study.predictions import read_documents, saved_epochs
from coref_plugin.study.spec import Json
from coref_plugin.study.store import CellFolder, read_json
from coref_plugin.training import runs
from coref_plugin.training.evaluation import predict

logger = logging.getLogger(__name__)


def run_cell(folder: CellFolder, packages: Sequence[str] = ()) -> None:
    """Two studies on one folder take turns at a cell, and the second finds it done."""
    with FileLock(folder.path / "lock"):
        if folder.status == "done":
            return
        started = time.monotonic()
        runs.register(packages)
        try:
            result = _result(folder, packages)
        except Exception:
            _delete_weights(folder)
            raise
        write_json(folder.result, result | {"seconds": round(time.monotonic() - started, 1)})
        _delete_weights(folder)


def _result(folder: CellFolder, packages: Sequence[str]) -> Json:
    cell = folder.cell
    gold = {split: read_documents(data) for split, data in cell.data.items()}
    result: Json = {
        "metric": cell.metric,
        "singletons": {split: data["singletons"] for split, data in cell.data.items()},
        "source": None if cell.predictions else cell.source,
        "documents": None if cell.predictions else _training_documents(cell),
    }
    if cell.predictions:
        singletons = cell.data["test"]["singletons"]
        scores = score(
            gold["test"], formats.read(cell.predictions, merge=True), singletons=singletons
        )
        return result | {"scores": {"test": scores}}
    if cell.dev_study:
        dev_size.check_sizes(cell.dev_study["sizes"], len(gold["dev"]))
    if cell.trains:
        model = _train(folder, packages)
        result["best_epoch"] = read_json(folder.run / "metrics.json")["best_epoch"]
    else:
        model = _load(cell, str(cell.source))
    given = bool(cell.config["model"].get("gold_mentions"))
    result["given_mentions"] = given
    # Dev scores can be compared only between cells that had the same dev data.
    annotated = [(d.sentences, d.clusters) for d in gold["dev"]], cell.data["dev"]["singletons"]
    result["dev_digest"] = hashlib.sha256(repr((annotated, cell.metric)).encode()).hexdigest()[:16]
    result["scores"] = {}
    passes = [(split, split, given) for split in gold]
    if cell.gold_mentions and not given:
        passes.append(("test_gold_mentions", "test", True))
    for name, split, given_mentions in passes:
        predicted = predict(model, gold[split], Options(given_mentions=given_mentions))
        if not any(document.clusters for document in predicted):
            logger.warning("The model predicted no mention at all on %s.", name)
        if name in ("dev", "test"):
            formats.write(predicted, folder.path / f"{name}.jsonl")
        counts = count_pairs(zip(gold[split], predicted), cell.data[split]["singletons"])
        result["scores"][name] = summarise(counts.sum(0))
    if cell.dev_study:
        result["dev_sizes"] = _replay(folder, gold)
    return result


def _training_documents(cell: Cell) -> int:
    if cell.size == 0:
        return 0
    data = {"reader": cell.config["dataset_reader"], "data_path": cell.config["train_data_path"]}
    found = len(read_documents(data))
    if cell.size not in (None, found):
        raise CorefError(
            f"the size is {cell.size}, but {data['data_path']} gave {found} documents; "
            "end train_data_path in #train"
        )
    return found


def _train(folder: CellFolder, packages: Sequence[str]) -> Any:
    """It goes on from a checkpoint, if a kill left one."""
    config = folder.path / "config.json"
    write_json(config, folder.cell.config)
    if not runs.checkpoints(folder.run):
        shutil.rmtree(folder.run, ignore_errors=True)
    model = runs.run(config, folder.run, packages=packages)
    return _load(folder.cell, folder.run / "model.tar.gz") if model is None else model


def _load(cell: Cell, archive: str | Path) -> Any:
    """On the device that the trainer would choose."""
    device = cell.config["trainer"].get("cuda_device")
    if device is None:
        device = 0 if torch.cuda.is_available() else -1
    encoder = cell.config["model"].get("encoder", {}).get("model_name")
    folder = encoder if encoder and Path(encoder).is_dir() else None
    return loading.load(archive, encoder_folder=folder, cuda_device=device).model


def _replay(folder: CellFolder, gold: dict[str, list[Document]]) -> list[Json]:
    cell, epochs = folder.cell, saved_epochs(folder.run)

    def counts(split: str, epoch: Json) -> list[Any]:
        return [
            count_clusters(document.clusters, clusters, cell.data[split]["singletons"])
            for document, clusters in zip(gold[split], epoch[split], strict=True)
        ]

    dev, test = (np.array([counts(split, epoch) for epoch in epochs]) for split in ("dev", "test"))
    return dev_size.replay(dev, test, cell.metric, **cell.dev_study)


def _delete_weights(folder: CellFolder) -> None:
    for path in folder.run.glob("*.th"):
        path.unlink()
    if not folder.cell.keep_weights:
        (folder.run / "model.tar.gz").unlink(missing_ok=True)
