"""Universal Anaphora's exploded CoNLL-U, with mentions in the IDENTITY column."""

import re
from collections.abc import Iterable, Iterator
from functools import partial

from coref_plugin import limits
from coref_plugin.document import Document, Span
from coref_plugin.formats.columns.cells import BLANKS, is_number
from coref_plugin.formats.columns.conllu_rows import Sentences, documents_of
from coref_plugin.formats.markables import Markable, clusters_of
from coref_plugin.formats.source import Source

PATTERNS = ("*.conllua",)
CELL = re.compile(r"(?:\([^()]++\)?|[^()]*+\))++")
BRACKET = re.compile(r"\(([^()]+)(\))?|([^()]*)\)")


class Identities(Sentences):
    """Reads the markables of one document."""

    def __init__(self, source: Source, name: str, columns: dict[str, int]) -> None:
        super().__init__(source, name)
        self.columns = columns
        self.markables: dict[str, Markable] = {}
        self.minimums: dict[str, tuple[str, int]] = {}
        self.open: list[tuple[str, int, int]] = []  # Markable, first word, line.
        self.has_sentence_ids = False

    def blank(self) -> None:
        if not self.has_sentence_ids:
            self.end_sentence()

    def comment(self, key: str, value: str) -> None:
        super().comment(key, value)
        if key == "sent_id":
            self.has_sentence_ids = True
            self.end_sentence()
        elif key == "global.columns":
            self.columns.update({name: n for n, name in enumerate(value.upper().split())})

    def cells(self, text: str, line: int) -> list[str]:
        column = self.columns["IDENTITY"]
        cells = text.split("\t")
        if len(cells) <= column:
            cells = BLANKS.split(text)
        if len(cells) <= max(column, 1):
            raise self.source.error(line, f"this row ends before column {column + 1}, IDENTITY")
        return cells

    def annotate(self, cells: list[str], first: int, last: int, line: int) -> None:
        cell = cells[self.columns["IDENTITY"]].strip()
        if cell in ("_", ""):
            return
        if not CELL.fullmatch(cell):
            raise self.source.error(line, f"IDENTITY must hold brackets or _, not {cell[:40]!r}")
        for fields, closes, named in BRACKET.findall(cell):
            if fields:
                self._open(fields, first, line)
            if closes or not fields:
                self._close(named, last, line)

    def clusters(self) -> Iterable[list[Span]]:
        if self.open:
            raise self.source.error(
                self.open[0][2], "unbalanced bracket: this mention is never closed"
            )
        spoken = {name: markable for name, markable in self.markables.items() if markable.parts}
        self.source.changes["zero mentions dropped"] += len(self.markables) - len(spoken)
        for name, markable in spoken.items():
            if name in self.minimums:
                markable.minimum = _minimum(*self.minimums[name], markable.extent)
        return clusters_of(spoken.values(), self.source.changes)

    def _open(self, fields: str, first: int, line: int) -> None:
        pairs = dict(field.partition("=")[::2] for field in fields.split("|"))
        if "EntityID" not in pairs or "MarkableID" not in pairs:
            raise self.source.error(line, "a mention needs an EntityID and a MarkableID")
        entity, name = pairs["EntityID"], pairs["MarkableID"]
        self.markables.setdefault(name, Markable(entity, not entity.endswith("-Pseudo")))
        if "Min" in pairs:
            sentence_start = len(self.speakers) - len(self.sentences[-1] if self.sentences else [])
            self.minimums.setdefault(name, (pairs["Min"], sentence_start))
        self.open.append((name, first, line))
        if len(self.open) > limits.NESTING:
            raise self.source.error(
                line, f"over the limit of {limits.NESTING:,} mentions open at once"
            )

    def _close(self, named: str, last: int, line: int) -> None:
        """A bare bracket closes the latest mention, and a named one the latest of that name."""
        for depth in reversed(range(len(self.open))):
            if named in ("", self.open[depth][0]):
                name, first, _ = self.open.pop(depth)
                if first <= last:
                    self.markables[name].parts.append((first, last))
                return
        raise self.source.error(
            line, "unbalanced bracket: this closes a mention that was never opened"
        )


def parse(source: Source) -> Iterator[Document]:
    # The columns are declared once, for all documents of the file.
    return documents_of(source, partial(Identities, columns={"IDENTITY": 10}))


def _minimum(value: str, sentence_start: int, extent: Span) -> Span | None:
    """Min should count through the document, but some files count within the sentence."""
    numbers = value.split(",")
    if all(map(is_number, numbers)):
        for base in 0, sentence_start:
            first, last = base + int(numbers[0]) - 1, base + int(numbers[-1]) - 1
            if extent[0] <= first <= last <= extent[1]:
                return first, last
    return None
