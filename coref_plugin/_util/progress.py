"""Progress on standard error: a bar that moves on a terminal, a line now and then in a log."""

import logging
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from tqdm import tqdm


def progress_bar(label: str, quiet: bool = False, **options: Any) -> tqdm:
    if sys.stderr.isatty():
        return tqdm(desc=label, disable=quiet, leave=False, **options)
    return _Lines(desc=label, disable=quiet, leave=False, delay=30, mininterval=30, **options)


def note(line: str) -> None:
    """A line on standard error that does not tear a bar."""
    if sys.stderr.isatty():
        tqdm.write(line, sys.stderr)
    else:
        print(line, file=sys.stderr, flush=True)


@contextmanager
def quiet_libraries(quiet: bool = False) -> Iterator[None]:
    """Hide the model hub's notes. A download's bar shows unless `quiet`."""
    from huggingface_hub.utils import are_progress_bars_disabled

    logger = logging.getLogger("huggingface_hub")
    level, downloads = logger.level, not are_progress_bars_disabled()
    logger.setLevel(logging.ERROR)
    _show_downloads(downloads and not quiet)
    try:
        yield
    finally:
        logger.setLevel(level)
        _show_downloads(downloads)


@contextmanager
def quiet_transformers() -> Iterator[None]:
    """Hide its bar of loading weights, and its list of the layers that we leave out."""
    from huggingface_hub.utils import are_progress_bars_disabled
    from transformers.utils import logging as transformers

    def show(own: bool) -> None:
        with warnings.catch_warnings(action="ignore"):
            (transformers.enable_progress_bar if own else transformers.disable_progress_bar)()
        _show_downloads(downloads)  # which those two switch as well

    own, downloads = transformers.is_progress_bar_enabled(), not are_progress_bars_disabled()
    verbosity = transformers.get_verbosity()
    transformers.set_verbosity_error()
    show(False)
    try:
        yield
    finally:
        transformers.set_verbosity(verbosity)
        show(own)


def _show_downloads(shown: bool) -> None:
    from huggingface_hub import utils as hub

    with warnings.catch_warnings(action="ignore"):  # that the environment overrules these
        (hub.enable_progress_bars if shown else hub.disable_progress_bars)()


class _Lines(tqdm):
    monitor_interval = 0  # or a thread would refresh it every ten seconds

    def display(self, msg: str | None = None, pos: int | None = None) -> bool:
        if msg is None:  # an empty message would wipe a terminal's line
            print(self, file=self.fp, flush=True)
        return False
