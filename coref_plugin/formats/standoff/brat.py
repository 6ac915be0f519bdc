"""brat standoff: NAME.ann beside NAME.txt."""

import re
from collections.abc import Iterator

from coref_plugin.document import Document
from coref_plugin.formats.files import matches
from coref_plugin.formats.source import Source
from coref_plugin.formats.standoff.links import Links
from coref_plugin.formats.standoff.quotes import Quote, place
from coref_plugin.text.tokenise import tokenise

PATTERNS = ("*.ann",)
SPAN = re.compile(r"(\S+)\s+(\S+)\s+(\d{1,12}\s+\d{1,12}(?:;\d{1,12}\s+\d{1,12})*)(?:\s(.*))?")


def parse(source: Source) -> Iterator[Document]:
    annotation, raw = _pair(source)
    links = Links(annotation)
    spans: dict[str, tuple[str, Quote]] = {}
    triggers: dict[str, str] = {}
    relations: list[tuple[int, str, list[str]]] = []
    for line, text in annotation.lines():
        key, *fields = text.split() or ["#"]
        if key[0] == "T":
            if key in spans:
                raise annotation.error(line, f"the id {key} is used twice")
            spans[key] = _span(text.strip(), line, annotation)
        elif key[0] in "R*" and len(fields) > 1:
            # After a relation's two arguments there may be a comment.
            arguments = fields[1:3] if key[0] == "R" else fields[1:]
            relations.append((line, fields[0], [a.rpartition(":")[2] for a in arguments]))
        elif key[0] == "E" and fields:
            triggers[key] = fields[0].rpartition(":")[2]
        elif key[0] in "AMN":
            annotation.changes["attributes and normalisations ignored"] += 1
        elif key[0] != "#":
            raise annotation.error(line, f"this is not a brat annotation: {text[:40]!r}")
    text, placed = place(raw.text(), [quote for _, quote in spans.values()], annotation)
    for (key, (label, _)), span in zip(spans.items(), placed):
        links.mention(key, span, [label])
    for line, name, keys in relations:
        links.relation([triggers.get(key, key) for key in keys], [name], line)
    yield tokenise(
        text,
        id=source.name,
        language=source.language,
        char_clusters=links.clusters(),
        changes=source.changes,
    )


def _pair(source: Source) -> tuple[Source, Source]:
    """The annotation and the text, whichever of them was named."""
    is_text = matches(source.path, ["*.txt"])
    suffix = ".ann" if is_text else ".txt"
    for path in source.path.with_suffix(suffix), source.path.with_suffix(suffix.upper()):
        if path.is_file():
            other = source.beside(path)
            return (other, source) if is_text else (source, other)
    raise source.error(None, f"brat needs {source.path.with_suffix(suffix).name} beside this file")


def _span(text: str, line: int, source: Source) -> tuple[str, Quote]:
    found = SPAN.fullmatch(text)
    if not found:
        raise source.error(line, "expected an id, a type, the start and end offsets, and the text")
    parts = [(int(start), int(end)) for start, end in map(str.split, found[3].split(";"))]
    # brat also writes a span in parts where it runs over a line end.
    source.changes["spans in several parts widened to their outer ends"] += len(parts) > 1
    return found[2], Quote(line, parts, found[4])
