"""LitBank: its CoNLL files, in the ten published folds."""

from collections.abc import Iterator
from pathlib import Path

from coref_plugin.document import Document
from coref_plugin.formats.columns import conll
from coref_plugin.formats.files import find
from coref_plugin.formats.request import Request

FOLDS = "litbank_tenfold_splits"


def documents(request: Request) -> Iterator[Document]:
    folder = request.path / "coref" / "conll"
    files = find(folder if folder.is_dir() else request.path, conll.PATTERNS)
    request.check_fold(10)
    if request.split:
        files = _listed(request, files)
    return request.each(files, conll.parse)


def _listed(request: Request, files: list[Path]) -> list[Path]:
    root = request.path.resolve()
    # The second place is the layout of dbamman/lrec2020-coref. The rest serve ROOT/coref/conll.
    for folder in root, root / "data", *root.parents[:2]:
        listing = folder / FOLDS / str(request.fold) / f"{request.split}.ids"
        if listing.is_file():
            break
    else:
        raise request.error(
            f"{FOLDS}/{request.fold}/{request.split}.ids is missing. It comes from "
            "github.com/dbamman/lrec2020-coref; `coref download litbank` puts it in place"
        )
    source = request.source(listing)
    by_name = {file.stem: file for file in files}
    chosen = []
    for line, text in source.lines():
        if name := Path(text.strip()).stem:
            if name not in by_name:
                raise source.error(line, f"{name}.conll is listed, but is not in {request.path}")
            chosen.append(by_name[name])
    if not chosen:
        raise source.error(None, "this list names no document")
    return chosen
