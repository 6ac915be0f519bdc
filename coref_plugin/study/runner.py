"""Runs cells one after another, each in a process of its own, and shows how far they are."""

import logging
import multiprocessing
import os
import shutil
import sys
import threading
import time
import traceback
from collections.abc import Sequence
from datetime import timedelta

from coref_plugin.errors import CorefError
from coref_plugin.study.results import f1
from coref_plugin.study.store import CellFolder

# Imported once, by the process that every cell is forked from. That process computes nothing,
# so it holds no thread pool or GPU context that a fork would break.
_PRELOADED = ["coref_plugin.study.worker", "torch._dynamo", "transformers.modeling_utils"]


def run_cells(folders: Sequence[CellFolder], packages: Sequence[str] = ()) -> None:
    """A cell that fails, even by running out of memory, is marked and the next one starts."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(_PRELOADED)
    for number, folder in enumerate(folders, 1):
        if folder.status == "failed":
            shutil.rmtree(folder.path)
        folder.path.mkdir(parents=True, exist_ok=True)
        folder.save_settings()
        label, started = f"[{number}/{len(folders)}] {folder.cell.name}", time.monotonic()
        _show(f"{label}: started", final=False)
        process = context.Process(target=_work, args=(folder, packages))
        process.start()
        try:
            shown = 0
            while process.exitcode is None:
                process.join(1)
                epochs = len(list(folder.run.glob("metrics_epoch_*.json")))
                if epochs > shown and sys.stderr.isatty():
                    _show(f"{label}: {epochs} epochs done", final=False)
                    shown = epochs
        finally:
            process.kill()
            process.join()
        if folder.status == "pending":
            cause = f"the process ended with code {process.exitcode} (-9 often means no memory)"
            folder.error.write_text(cause, encoding="utf-8")
        elapsed = timedelta(seconds=round(time.monotonic() - started))
        _show(f"{label}: {_outcome(folder)} ({elapsed})", final=True)


def _outcome(folder: CellFolder) -> str:
    record = folder.record()
    if record["status"] == "failed":
        return f"failed: {record['error']}; see {folder.log}"
    dev = f1(record, "dev")
    return "scored" if dev is None else f"dev F1 {100 * dev:.1f}"


def _show(line: str, final: bool) -> None:
    if sys.stderr.isatty():
        print(f"\r\033[K{line}", end="\n" * final, file=sys.stderr, flush=True)
    else:
        print(line, file=sys.stderr, flush=True)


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
        cause = str(error) if isinstance(error, CorefError) else f"{type(error).__name__}: {error}"
        folder.error.write_text(cause, encoding="utf-8")


def _end_with_parent() -> None:
    """Or a killed study would leave a cell training behind the back of the next one."""
    parent = multiprocessing.parent_process()
    assert parent is not None
    parent.join()
    os._exit(1)
