"""MMAX2 as ARRAU uses it: a file of words, and a file for each level of markables."""

from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from coref_plugin.document import Document, Span
from coref_plugin.formats.markables import Markable, clusters_of
from coref_plugin.formats.source import Source
from coref_plugin.formats.standoff.xml_elements import Element, elements

WORDS = "_words.xml"


def parse(source: Source) -> Iterator[Document]:
    """`source` is the file of words."""
    name = source.path.name[: -len(WORDS)]
    found = elements(source, "word")
    positions = {word.attributes.get("id", ""): number for number, word in enumerate(found)}
    for number, word in enumerate(found):
        if positions[word.attributes.get("id", "")] != number:
            raise source.error(word.line, "this word's id is missing, or is used again")
    words = [word.text for word in found]

    breaks = {0, len(words)}
    if level := _level(source, name, "sentence"):
        for sentence in elements(level, "markable"):
            for first, _ in sorted(_spans(level, sentence, "span", positions))[:1]:
                breaks.add(first)
    else:
        source.changes["documents read as one sentence, as they have no sentence level"] += 1
    sentences = [words[start:stop] for start, stop in pairwise(sorted(breaks))]

    level = _level(source, name, "coref")
    if level is None:
        raise source.error(None, f"markables/{name}_coref_level.xml is missing")
    markables = [_markable(level, element, positions) for element in elements(level, "markable")]
    yield Document(name, sentences, clusters_of(markables, source.changes))


def words_file(file: Path) -> Path:
    """The file of words that goes with a header, a project file or the coreference level."""
    if file.name.lower().endswith(WORDS):
        return file
    if file.name.endswith("_coref_level.xml"):
        folder, name = file.absolute().parents[1], file.name.removesuffix("_coref_level.xml")
    else:
        folder, name = file.parent, file.stem
    return _under(folder, "Basedata", name + WORDS) or folder / "Basedata" / (name + WORDS)


def _under(parent: Path, folder: str, name: str) -> Path | None:
    spellings = folder.lower(), folder.capitalize(), "."
    return next((file for s in spellings if (file := parent / s / name).is_file()), None)


def _level(source: Source, name: str, level: str) -> Source | None:
    for folder in source.path.absolute().parents[:2]:
        if file := _under(folder, "markables", f"{name}_{level}_level.xml"):
            return source.beside(file)
    return None


def _markable(source: Source, element: Element, positions: dict[str, int]) -> Markable:
    entity = element.attributes.get("coref_set", "").strip()
    markable = Markable(
        "" if entity == "empty" else entity,  # MMAX2's own word for "in no set".
        element.attributes.get("reference") != "non_referring",
        _spans(source, element, "span", positions),
    )
    if not markable.parts:
        raise source.error(element.line, "this markable has no span")
    if markable.is_split and (minimum := _spans(source, element, "min_ids", positions)):
        markable.minimum = min(minimum)[0], max(last for _, last in minimum)
    return markable


def _spans(source: Source, element: Element, key: str, positions: dict[str, int]) -> list[Span]:
    spans = []
    for part in filter(str.strip, element.attributes.get(key, "").split(",")):
        first, _, last = part.strip().partition("..")
        span = positions.get(first, -1), positions.get(last or first, -1)
        if not 0 <= span[0] <= span[1]:
            raise source.error(
                element.line, f"{key}: {part[:40]!r} is not a range of the document's words"
            )
        spans.append(span)
    return spans
