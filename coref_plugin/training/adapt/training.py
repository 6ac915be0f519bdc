"""Scoring the source model, and running AllenNLP's training with its log kept to a file."""

import logging
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from pathlib import Path

from allennlp.commands.train import train_model_from_file
from allennlp.common.util import import_module_and_submodules
from torch.optim.optimizer import register_optimizer_step_post_hook

from coref_plugin._util.progress import progress_bar
from coref_plugin.archive.contents import read_json
from coref_plugin.document import Document
from coref_plugin.models.incremental_coref import IncrementalCoref
from coref_plugin.models.metric import CorefScores
from coref_plugin.models.stream import Options, resolve


def f1(model: IncrementalCoref, documents: list[Document], singletons: bool) -> float:
    """CoNLL F1, computed as validation will. The encoder's outputs are cached for it."""
    scores = CorefScores(singletons)
    found = resolve(model, documents, Options(singletons=singletons), cached=True)
    for gold, resolution in zip(documents, found, strict=True):
        scores(gold, resolution.document)
    return scores.get_metric()["coref_f1"]


def train(config: Path, steps: int, quiet: bool) -> float:
    """Leaves the run's files beside `config`, and gives the best epoch's F1."""
    import_module_and_submodules("coref_plugin.training")
    run = config.with_name("training")  # AllenNLP wants a folder with nothing in it
    bar = progress_bar("training", quiet, total=steps, unit=" steps")
    with bar, register_optimizer_step_post_hook(lambda *_: bar.update()), _console_silenced():
        train_model_from_file(config, run, return_model=False)
    for path in run.iterdir():
        path.rename(config.with_name(path.name))
    run.rmdir()
    return read_json(config.with_name("metrics.json"))["best_validation_coref_f1"]


@contextmanager
def _console_silenced() -> Iterator[None]:
    """AllenNLP takes over the root logger and the exception hook; they are put back afterwards."""
    root = logging.getLogger()
    handlers, level, hook = root.handlers[:], root.level, sys.excepthook
    try:
        with open(os.devnull, "w") as nowhere, redirect_stdout(nowhere), redirect_stderr(nowhere):
            yield
    finally:
        for handler in set(root.handlers) - set(handlers):
            handler.close()
        root.handlers[:], sys.excepthook = handlers, hook
        root.setLevel(level)
