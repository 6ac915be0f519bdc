"""brat standoff: NAME.ann beside NAME.txt."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from coref_plugin.document import Document
from coref_plugin.formats.files import matches, sibling, without_gz
from coref_plugin.formats.source import Source
from coref_plugin.formats.standoff.links import Links
from coref_plugin.formats.standoff.quotes import Quote, place

PATTERNS = ("*.ann",)
SPAN = re.compile(r"(\S+)\s+(\S+)\s+(\d{1,12}\s+\d{1,12}(?:;\d{1,12}\s+\d{1,12})*)(?:\s(.*))?")
DKPRO = re.compile(r"(de.tudarmstadt.ukp|org.dkpro)\b")
CHAIN_LINK = re.compile(r"CoreferenceLink\Z|\Awebanno.custom.\w+Link\Z")


@dataclass
class _Annotations:
    """The lines of an .ann file, by kind."""

    spans: dict[str, tuple[str, Quote]] = field(default_factory=dict)
    triggers: dict[str, str] = field(default_factory=dict)
    """The span that each event stands on."""
    relations: list[tuple[int, str, list[str]]] = field(default_factory=list)
    """Line, name and members. An event's argument is one too, named after its role."""
    attributes: list[tuple[str, str, str]] = field(default_factory=list)

    def span_of(self, key: str) -> str:
        return self.triggers.get(key, key)


def parse(source: Source) -> Iterator[Document]:
    annotation, raw = _pair(source)
    found = _read(annotation)
    links = Links(annotation)
    chain_links = {key for key, (label, _) in found.spans.items() if CHAIN_LINK.search(label)}
    linked: set[str] = set()
    for line, name, members in found.relations:
        keys = [found.span_of(key) for key in members]
        if name == "next" and chain_links.issuperset(keys):
            links.join(keys, line)
        else:
            links.relation(keys, [name], line)
            linked.update(
                found.spans[key][0]
                for key in keys
                if key in found.spans and links.is_identity(name)
            )
    # DKPro writes all its layers as spans: tokens, sentences, tags.
    spans = {
        key: (label, quote)
        for key, (label, quote) in found.spans.items()
        if key in chain_links or label in linked or not (chain_links or DKPRO.match(label))
    }
    source.changes["spans of other DKPro layers ignored"] += len(found.spans) - len(spans)
    text, placed = place(raw.text(), [quote for _, quote in spans.values()], annotation)
    for (key, (label, quote)), (start, end) in zip(spans.items(), placed):
        links.mention(key, (start, end), [label])
        # brat also writes a span in parts where it runs over a line end.
        if len(quote.parts) > 1 and text[start:end].split() != (quote.words or "").split():
            source.changes["spans in several parts widened to their outer ends"] += 1
    for key, name, value in found.attributes:
        if not links.attribute(found.span_of(key), name, value):
            source.changes["attributes and normalisations ignored"] += 1
    yield links.document(text, source.name)


def is_companion(file: Path) -> bool:
    return matches(file, ["*.conf"]) or (matches(file, ["*.txt"]) and bool(sibling(file, ".ann")))


def _read(source: Source) -> _Annotations:
    found = _Annotations()
    for line, text in source.lines():
        key, *fields = text.split() or ["#"]
        if key[0] == "T":
            if key in found.spans:
                raise source.error(line, f"the id {key} is used twice")
            found.spans[key] = _span(text.strip(), line, source)
        elif key[0] in "R*" and len(fields) > 1:
            # After a relation's two arguments there may be a comment.
            arguments = fields[1:3] if key[0] == "R" else fields[1:]
            found.relations.append((line, fields[0], [a.rpartition(":")[2] for a in arguments]))
        elif key[0] == "E" and fields:
            found.triggers[key] = fields[0].rpartition(":")[2]
            for role, _, target in (argument.rpartition(":") for argument in fields[1:]):
                found.relations.append((line, role.rstrip("0123456789"), [key, target]))
        elif key[0] in "AMN":
            name, target, value, *_ = *fields, "", "", ""
            found.attributes.append((target, name, value))
        elif key[0] != "#":
            raise source.error(line, f"this is not a brat annotation: {text[:40]!r}")
    return found


def _pair(source: Source) -> tuple[Source, Source]:
    """The annotation and the text, whichever of them was named."""
    is_text = matches(source.path, ["*.txt"])
    suffix = ".ann" if is_text else ".txt"
    if path := sibling(source.path, suffix):
        return (source.beside(path), source) if is_text else (source, source.beside(path))
    name = without_gz(source.path).with_suffix(suffix).name
    raise source.error(None, f"brat needs {name} beside this file")


def _span(text: str, line: int, source: Source) -> tuple[str, Quote]:
    found = SPAN.fullmatch(text)
    if not found:
        raise source.error(line, "expected an id, a type, the start and end offsets, and the text")
    parts = [(int(start), int(end)) for start, end in map(str.split, found[3].split(";"))]
    return found[2], Quote(line, parts, found[4])
