"""Corpora in CorefUD's CoNLL-U: GUM, NARC and the CorefUD releases."""

from collections.abc import Iterator
from pathlib import Path

from coref_plugin._util.change_counts import Changes
from coref_plugin.document import Document
from coref_plugin.formats.columns import conllu
from coref_plugin.formats.files import find
from coref_plugin.formats.request import Request
from coref_plugin.formats.source import Source

GUM_SPLITS = "splits.md"


def documents(request: Request) -> Iterator[Document]:
    root = request.path
    if root.name == "dep" and is_gum(root.parent):
        root = root.parent
    if not is_gum(root):
        return request.each(request.files(conllu.PATTERNS), conllu.parse)
    request.check_fold(1)
    files = find(root / "dep", conllu.PATTERNS)
    if request.split:
        files = _listed(request.source(root / GUM_SPLITS), request.split, files)
    return request.each(files, _parse_gum)


def is_gum(folder: Path) -> bool:
    return (folder / GUM_SPLITS).is_file() and (folder / "dep").is_dir()


def _listed(listing: Source, split: str, files: list[Path]) -> list[Path]:
    by_name = {file.stem: file for file in files}
    chosen, heading, missing = [], "", Changes()
    for _, text in listing.lines():
        marker, *words = text.split() or [""]
        if marker.startswith("#"):
            heading = " ".join(words).lower()
        elif marker == "*" and words and heading == split:
            if words[0] in by_name:
                chosen.append(by_name[words[0]])
            else:
                missing[f"listed {split} documents that are not in dep/"] += 1
    if not chosen:
        raise listing.error(None, f"no document in dep/ is listed under '## {split}'")
    missing.warn(listing.path)
    return chosen


def _parse_gum(source: Source) -> Iterator[Document]:
    for document in conllu.parse(source):
        # Reddit's licence keeps its words out of GUM's repository: they are underscores there.
        if "".join(document.words).strip("_"):
            yield document
        else:
            source.changes["documents skipped whose words are masked"] += 1
