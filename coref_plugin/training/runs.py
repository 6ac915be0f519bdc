"""Starting a training run from Python: the one road, for adaptation and for studies."""

import logging
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext, redirect_stderr, redirect_stdout
from pathlib import Path
from typing import Any

from allennlp.commands.train import train_model
from allennlp.common import Params

from coref_plugin._util.files import AnyPath, write_json
from coref_plugin._util.packages import import_own_packages, import_users_package
from coref_plugin.archive.contents import CONFIG
from coref_plugin.archive.loading import REGISTERING


def run(
    config: AnyPath, folder: AnyPath, *, packages: Sequence[str] = (), silent: bool = False
) -> Any:
    """What `allennlp train --recover` does, in a folder that may be new or hold other files.

    Gives the model of the best epoch; None after training in several processes. With `silent`,
    the log goes to `out.log` alone.
    """
    register(packages)
    params = Params.from_file(config)
    write_json(Path(folder, CONFIG), params.as_dict(quiet=True))
    with _logging_restored(), _console_silenced() if silent else nullcontext():
        return train_model(
            params,
            folder,
            recover=True,
            include_package=["coref_plugin", *packages],
            file_friendly_logging=True,
        )


def register(packages: Sequence[str] = ()) -> None:
    """Import all that a training config may name."""
    import_own_packages(*REGISTERING, "training")
    for package in packages:
        import_users_package(package)


def checkpoints(folder: Path) -> list[Path]:
    return [*folder.glob("training_state_*.th"), *folder.glob("model_state_*.th")]


@contextmanager
def _logging_restored() -> Iterator[None]:
    """AllenNLP takes over the root logger and the exception hook."""
    root = logging.getLogger()
    handlers, level, hook = root.handlers[:], root.level, sys.excepthook
    try:
        yield
    finally:
        for handler in set(root.handlers) - set(handlers):
            handler.close()
        root.handlers[:], sys.excepthook = handlers, hook
        root.setLevel(level)


@contextmanager
def _console_silenced() -> Iterator[None]:
    with open(os.devnull, "w") as nowhere, redirect_stdout(nowhere), redirect_stderr(nowhere):
        yield
