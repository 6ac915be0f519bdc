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
    """Hide the notes and bars of loading an encoder. A download's bar shows unless `quiet`."""
    from huggingface_hub import utils as hub
    from transformers.utils import logging as transformers

    def show(own: bool, downloads: bool) -> None:
        with warnings.catch_warnings(action="ignore"):  # that the environment overrules these
            (transformers.enable_progress_bar if own else transformers.disable_progress_bar)()
            (hub.enable_progress_bars if downloads else hub.disable_progress_bars)()

    own, downloads = transformers.is_progress_bar_enabled(), not hub.are_progress_bars_disabled()
    logger = logging.getLogger("huggingface_hub")
    level = logger.level
    logger.setLevel(logging.ERROR)
    show(False, downloads and not quiet)
    try:
        yield
    finally:
        logger.setLevel(level)
        show(own, downloads)


class _Lines(tqdm):
    monitor_interval = 0  # or a thread would refresh it every ten seconds

    def display(self, msg: str | None = None, pos: int | None = None) -> bool:
        if msg is None:  # an empty message would wipe a terminal's line
            print(self, file=self.fp, flush=True)
        return False
