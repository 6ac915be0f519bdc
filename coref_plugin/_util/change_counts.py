"""Counts what reading or writing a file dropped, merged or moved."""

import logging
from collections import Counter
from os import PathLike

logger = logging.getLogger("coref_plugin.formats")


class Changes(Counter[str]):
    """Keys are plural phrases, such as "empty sentences dropped"."""

    def warn(self, path: str | PathLike[str]) -> None:
        """Log the file's one warning, unless nothing changed."""
        counts = [f"{change}: {count}" for change, count in self.items() if count]
        if counts:
            logger.warning("%s: %s", path, "; ".join(counts))
