"""Files to Documents, and back.

A format is a module of this package that is listed in `READABLE`. It has `PATTERNS`, the names
of its files in a folder, and `parse(source)`; or `documents(request)` where it chooses its own
files. A format in `WRITABLE` also has `dump(documents, file, changes)`.
"""

from collections.abc import Iterable, Iterator
from importlib import import_module
from os import PathLike
from pathlib import Path
from types import ModuleType

from coref_plugin.document import Document
from coref_plugin.errors import CorefError
from coref_plugin.formats.changes import Changes
from coref_plugin.formats.files import atomic_write, matches
from coref_plugin.formats.guess import guess
from coref_plugin.formats.request import Request, locate

__all__ = ["READABLE", "WRITABLE", "read", "write"]

WRITABLE = ("conll", "conllu", "jsonl")
READABLE = (
    *WRITABLE,
    "text",
    "brat",
    "corenlp",
    "label_studio",
    "webanno",
    "arrau",
    "corefud",
    "litbank",
    "ontonotes",
    "preco",
    "qbcoref",
    "sara",
    "semeval",
    "ua",
)


def read(
    path: str | PathLike[str],
    format: str | None = None,
    *,
    encoding: str | None = None,
    fold: int = 0,
    language: str | None = None,
    relations: Iterable[str] = (),
    merge: bool = False,
) -> Iterator[Document]:
    """The documents of a file or folder, one at a time. `PATH#dev` reads one split.

    The format is guessed if none is given. `encoding` is UTF-8 unless a corpus has its own.
    `language` chooses the tokeniser for raw text, or one language of a corpus that has several.
    `relations` names those of an annotation tool's relations that mean coreference.
    A span that the file lists twice is kept twice, unless `merge` joins the clusters that share it.
    """
    root, split = locate(path)
    request = Request(root, split, fold, encoding, language, tuple(relations), merge)
    module = _module(format or guess(request), READABLE, "read")
    if hasattr(module, "documents"):
        return module.documents(request)
    return request.each(request.files(module.PATTERNS), module.parse)


def write(
    documents: Iterable[Document], path: str | PathLike[str], format: str | None = None
) -> None:
    """Write one file, in the format that its suffix names if none is given.

    Whatever the format cannot express is counted in a warning.
    """
    module = _module(format or _by_suffix(Path(path)), WRITABLE, "write")
    changes = Changes()
    with atomic_write(path) as file:
        module.dump(documents, file, changes)
    changes.warn(path)


def _module(format: str, known: tuple[str, ...], verb: str) -> ModuleType:
    name = format.lower().replace("-", "_")
    if name not in known:
        raise CorefError(
            f"cannot {verb} the format {format!r}; choose from {', '.join(sorted(known))}"
        )
    return import_module(f"{__name__}.{name}")


def _by_suffix(path: Path) -> str:
    for name in WRITABLE:
        if matches(path, _module(name, WRITABLE, "write").PATTERNS):
            return name
    raise CorefError(
        f"{path}: cannot tell what to write; end the name in .conll, .conllu or .jsonl"
    )
