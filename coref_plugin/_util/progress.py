"""Progress on standard error: a bar that moves on a terminal, a line now and then in a log."""

import sys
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


class _Lines(tqdm):
    monitor_interval = 0  # or a thread would refresh it every ten seconds

    def display(self, msg: str | None = None, pos: int | None = None) -> bool:
        if msg is None:  # an empty message would wipe a terminal's line
            print(self, file=self.fp, flush=True)
        return False
