"""SARA v2: statutes with character offsets. Each subsection is a document."""

import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from coref_plugin.document import CharSpan, Document
from coref_plugin.formats.corpora.selection import cross_validation
from coref_plugin.formats.files import find
from coref_plugin.formats.request import Request
from coref_plugin.formats.source import Source
from coref_plugin.text.tokenise import tokenise

FOLDS = 7
PLACEHOLDERS = "argument_placeholders"
ROW = re.compile(r"(\d{1,12})[ \t]*,[ \t]*(\d{1,12})[ \t]*,[ \t]*(.+)")


def documents(request: Request) -> Iterator[Document]:
    path = request.path.absolute()
    for root in path, path / "sara_v2", *path.parents[:3]:
        if (root / PLACEHOLDERS).is_dir():
            break
    else:
        raise request.error(f"there is no {PLACEHOLDERS}/ folder: only SARA v2 has the annotation")
    chosen = root / PLACEHOLDERS if path.is_dir() else root / PLACEHOLDERS / path.name
    files = find(chosen, ["section*"])
    return cross_validation(request, request.each(files, partial(_parse, root=root)), FOLDS)


def _parse(source: Source, root: Path) -> Iterator[Document]:
    section = source.path.name
    statute = source.beside(root / "statutes" / "source" / section)
    # The offsets count a line end as one character, however the file was saved since.
    text = re.sub(r"\r\n?", "\n", statute.text())
    pieces: dict[str, list[CharSpan]] = {}
    for _, span, name in _rows(source.beside(root / "boundaries" / section), len(text)):
        pieces.setdefault(name, []).append(span)
    clusters: dict[str, dict[str, list[CharSpan]]] = {name: {} for name in pieces}
    for heading, span, label in _rows(source, len(text)):
        # The heading decides, unless the boundaries put the span somewhere else altogether.
        name = heading
        if not _overlap(span, pieces.get(heading, [])):
            name = max(pieces, key=lambda name: _overlap(span, pieces[name]), default="")
        inside = _overlap(span, pieces.get(name, []))
        if not inside:
            source.changes["mentions outside every subsection dropped"] += 1
            continue
        source.changes["mentions clipped to their subsection"] += inside < span[1] - span[0]
        clusters[name].setdefault(label, []).append(_within(span, sorted(pieces[name])))
    for name, parts in pieces.items():
        yield tokenise(
            "\n".join(text[start:end] for start, end in sorted(parts)),
            id=f"{section}/{name}",
            char_clusters=map(sorted, clusters[name].values()),
            changes=source.changes,
            find_speakers=False,
        )


def _rows(source: Source, length: int) -> Iterator[tuple[str, CharSpan, str]]:
    """The last heading, the slice and the name of each `start,stop,name` row."""
    heading = ""
    for line, text in source.lines():
        text = text.strip()
        if text.startswith("#"):
            heading = text[1:].strip()
        elif text:
            row = ROW.fullmatch(text)
            if not row:
                raise source.error(line, f"expected start,stop,name; found {text[:40]!r}")
            start, stop = int(row[1]), int(row[2])
            if not start <= stop <= length:
                raise source.error(
                    line, f"{start},{stop} is not within the statute's {length} characters"
                )
            yield heading, (start, min(stop + 1, length)), row[3]


def _overlap(span: CharSpan, pieces: list[CharSpan]) -> int:
    return sum(max(0, min(span[1], end) - max(span[0], start)) for start, end in pieces)


def _within(span: CharSpan, pieces: list[CharSpan]) -> CharSpan:
    """The span in the text that the pieces make, with one character between each two."""
    edges, base = [], 0
    for start, end in pieces:
        if _overlap(span, [(start, end)]):
            edges += [base + max(span[0], start) - start, base + min(span[1], end) - start]
        base += end - start + 1
    return edges[0], edges[-1]
