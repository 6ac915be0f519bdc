"""LitBank: its CoNLL files, in the ten published folds."""

from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path

from coref_plugin.document import Document
from coref_plugin.formats.columns import conll
from coref_plugin.formats.files import find
from coref_plugin.formats.request import Request
from coref_plugin.formats.source import Source

FOLDS = "litbank_tenfold_splits"
# In GUM's terms, so that one model can learn from both.
TYPES = {"PER": "person", "ORG": "organization", "VEH": "object"}
TYPES |= dict.fromkeys(("FAC", "GPE", "LOC"), "place")


def documents(request: Request) -> Iterator[Document]:
    folder = request.path / "coref" / "conll"
    files = find(folder if folder.is_dir() else request.path, conll.PATTERNS)
    request.check_fold(10)
    if request.split:
        files = _listed(request, files)
    return request.each(files, _parse)


def _parse(source: Source) -> Iterator[Document]:
    table = source.path.parent.parent / "tsv" / f"{source.path.stem}.ann"
    for document in conll.parse(source):
        if table.is_file():
            document.entity_types = list(_types(source.beside(table), document))
        yield document


def _types(table: Source, document: Document) -> Iterator[tuple[int, int, str]]:
    """The CoNLL files have no types. The table counts the same sentences and words."""
    starts = list(accumulate(map(len, document.sentences), initial=0))
    for line, text in table.lines():
        if (cells := text.split())[:1] == ["MENTION"]:
            try:
                first, last = (starts[int(cells[n])] + int(cells[n + 1]) for n in (2, 4))
                yield first, last, TYPES[cells[-2]]
            except (ValueError, LookupError):
                raise table.error(line, f"this is no mention of {document.id}") from None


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
