"""CorefUD: CoNLL-U with coreference in the `Entity` item of the MISC column."""

import re
from collections.abc import Iterable, Iterator

from coref_plugin.document import Columns, Document, Span
from coref_plugin.formats.columns.brackets import Brackets
from coref_plugin.formats.columns.cells import BLANKS
from coref_plugin.formats.columns.conllu_rows import Sentences, documents_of
from coref_plugin.formats.columns.kept import checksum
from coref_plugin.formats.source import Source

PATTERNS = ("*.conllu",)
ENTITY = re.compile(r"(?:\([^()]++\)?|[^()]++\))++")
BRACKET = re.compile(r"(\()?([^()]+)(\))?")
PART = re.compile(r"(.*)\[(\d{1,9})/(\d{1,9})\]")


class Entities(Sentences):
    """Reads the mentions of one document."""

    def __init__(self, source: Source, name: str) -> None:
        super().__init__(source, name)
        self.brackets = Brackets(source)
        self.entities: dict[str, list[Span]] = {}
        # For each entity, the discontinuous mentions that still lack a part: line and first word.
        self.unfinished: dict[str, list[tuple[int, int]]] = {}
        self.types: dict[str, str] = {}
        self.lines: list[str] = []
        self.word_lines: list[int] = []

    def read(self, text: str, line: int) -> None:
        words = len(self.speakers)
        if text or (self.lines and self.lines[-1]):
            self.lines.append(text)
        super().read(text, line)
        if len(self.speakers) > words:
            self.word_lines.append(len(self.lines) - 1)

    def document(self) -> Document:
        document = super().document()
        document.columns = Columns("conllu", self.lines, self.word_lines, checksum(document))
        document.entity_types = [
            (*min(spoken), name)
            for entity, name in self.types.items()
            if name and (spoken := [span for span in self.entities[entity] if span[0] <= span[1]])
        ] or None
        return document

    def cells(self, text: str, line: int) -> list[str]:
        cells = text.split("\t")
        if len(cells) != 10:
            cells = BLANKS.split(text)
        if len(cells) != 10:
            raise self.source.error(line, f"CoNLL-U has 10 columns, but this row has {len(cells)}")
        self.lines[-1] = "\t".join(cells)
        return cells

    def annotate(self, cells: list[str], first: int, last: int, line: int) -> None:
        for item in cells[9].strip().split("|"):
            key, _, value = item.partition("=")
            if key.lower() == "entity":
                self._entity(value, first, last, line)

    def clusters(self) -> Iterable[list[Span]]:
        self.brackets.finish()
        for entity, waiting in self.unfinished.items():
            if waiting:
                cause = f"a discontinuous mention of {entity} lacks its last part"
                raise self.source.error(waiting[0][0], cause)
        return self.entities.values()

    def _entity(self, value: str, first: int, last: int, line: int) -> None:
        if not ENTITY.fullmatch(value):
            raise self.source.error(line, f"Entity={value[:40]} is not a run of brackets")
        for opens, fields, closes in BRACKET.findall(value):
            label, entity_type = f"{fields}-".split("-")[:2]
            part = PART.fullmatch(label)
            entity = part[1] if part else label
            if opens:
                self.entities.setdefault(entity, [])
                self.types[entity] = self.types.get(entity) or entity_type
                self.brackets.open(label, first, line)
            if closes:
                span = self.brackets.close(label, last, line)
                if part:
                    self._part(entity, int(part[2]), int(part[3]), span, line)
                else:
                    self.entities[entity].append(span)

    def _part(self, entity: str, number: int, count: int, span: Span, line: int) -> None:
        waiting = self.unfinished.setdefault(entity, [])
        if number == 1:
            waiting.append((line, span[0]))
        if not waiting:
            raise self.source.error(line, f"part {number} of a mention of {entity} has no part 1")
        if number == count:
            self.entities[entity].append((waiting.pop()[1], span[1]))
            self.source.changes["discontinuous mentions widened to their outer ends"] += 1


def parse(source: Source) -> Iterator[Document]:
    return documents_of(source, Entities)
