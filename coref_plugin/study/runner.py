"""Runs cells one after another, each in a process of its own, and shows how far they are."""

import logging
import multiprocessing
import os
import shutil
import threading
import time
import traceback
from collections.abc import Sequence
from datetime import timedelta
from multiprocessing.context import ForkServerContext, SpawnContext

from coref_plugin._util.progress import note, progress_bar
from coref_plugin.errors import plain_message
from coref_plugin.study.results import f1
from coref_plugin.study.store import CellFolder

# Imported once, by the process that cells are forked from. That process computes nothing, so it
# holds no thread pool that a fork would break.
_PRELOADED = ["coref_plugin.study.worker", "torch._dynamo", "transformers.modeling_utils"]


def run_cells(folders: Sequence[CellFolder], packages: Sequence[str] = ()) -> None:
    """A cell that fails, even by running out of memory, is marked and the next one starts."""
    context = _process_context()
    for number, folder in enumerate(folders, 1):
        if folder.status == "failed":
            shutil.rmtree(folder.path)
        folder.path.mkdir(parents=True, exist_ok=True)
        folder.save_settings()
        label, started = f"[{number}/{len(folders)}] {folder.cell.name}", time.monotonic()
        process = context.Process(target=_work, args=(folder, packages))
        process.start()
        try:
            with progress_bar(label, unit=" epochs") as bar:
                while process.exitcode is None:
                    process.join(1)
                    bar.update(len(list(folder.run.glob("metrics_epoch_*.json"))) - bar.n)
        finally:
            process.kill()
            process.join()
        if folder.status == "pending":
            cause = f"the process ended with code {process.exitcode} (-9 often means no memory)"
            folder.fail(cause)
        elapsed = timedelta(seconds=round(time.monotonic() - started))
        note(f"{label}: {_outcome(folder)} ({elapsed})")


def _process_context() -> ForkServerContext | SpawnContext:
    """Importing AllenNLP starts the CUDA driver, which no forked process can then use."""
    import torch

    if torch.cuda.is_available():
        return multiprocessing.get_context("spawn")
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(_PRELOADED)
    return context


def _outcome(folder: CellFolder) -> str:
    record = folder.record()
    if record["status"] == "failed":
        return f"failed: {record['error']}; see {folder.log}"
    dev = f1(record, "dev")
    return "scored" if dev is None else f"dev F1 {100 * dev:.1f}"


def _work(folder: CellFolder, packages: Sequence[str]) -> None:
    threading.Thread(target=_end_with_parent, daemon=True).start()
    with folder.log.open("ab") as log:
        os.dup2(log.fileno(), 1)
        os.dup2(log.fileno(), 2)
    logging.basicConfig(level=logging.INFO)
    try:
        from coref_plugin.study.worker import run_cell

        run_cell(folder, packages)
    except Exception as error:
        traceback.print_exc()
        folder.fail(plain_message(error) or f"{type(error).__name__}: {error}")


def _end_with_parent() -> None:
    """Or a killed study would leave a cell training behind the back of the next one."""
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)
