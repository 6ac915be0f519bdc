"""Choices that several corpora share: folds of our own, and one language out of several."""

import hashlib
import logging
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from coref_plugin.document import Document
from coref_plugin.formats.request import Request
from coref_plugin.text.identification import AUTO

logger = logging.getLogger(__name__)


def cross_validation(
    request: Request, documents: Iterable[Document], folds: int
) -> Iterator[Document]:
    """Shuffle into equal groups. Fold k has group k as dev, the next as test, the rest as train.

    The shuffle hashes ids, so it depends on neither the order of files nor the Python version.
    """
    request.check_fold(folds)
    if request.split is None:
        return iter(documents)
    shuffled = sorted(documents, key=lambda document: hashlib.sha256(document.id.encode()).digest())
    if len(shuffled) < folds:
        raise request.error(f"{len(shuffled)} documents are too few for {folds} folds")
    held_out = {request.fold: "dev", (request.fold + 1) % folds: "test"}
    return (
        document
        for position, document in enumerate(shuffled)
        if held_out.get(position * folds // len(shuffled), "train") == request.split
    )


def in_language(
    request: Request, files: list[Path], language_of: Callable[[Path], str | None]
) -> list[Path]:
    """The files in the language asked for. A file whose path names none is always kept."""
    present = sorted({language for file in files if (language := language_of(file))})
    if request.language is None or request.language == AUTO:
        if len(present) > 1:
            logger.warning(
                '%s: reading %s together; choose one with --language, or a reader\'s "language"',
                request.path,
                ", ".join(present),
            )
        return files
    chosen = [file for file in files if language_of(file) in (None, request.language.lower())]
    if not chosen:
        raise request.error(
            f"no file is in the language {request.language!r}; found {', '.join(present)}"
        )
    return chosen
