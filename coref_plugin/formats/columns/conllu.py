"""CorefUD: CoNLL-U with coreference in the `Entity` item of the MISC column."""

import re
from collections.abc import Iterable, Iterator
from typing import TextIO

from coref_plugin._util.change_counts import Changes
from coref_plugin.document import Document, Span
from coref_plugin.formats.columns.brackets import Brackets, bracket_items
from coref_plugin.formats.columns.cells import BLANKS, as_cell, count_losses
from coref_plugin.formats.columns.conllu_rows import Sentences, documents_of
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

    def cells(self, text: str, line: int) -> list[str]:
        cells = text.split("\t")
        if len(cells) != 10:
            cells = BLANKS.split(text)
        if len(cells) != 10:
            raise self.source.error(line, f"CoNLL-U has 10 columns, but this row has {len(cells)}")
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
            label = fields.partition("-")[0]
            part = PART.fullmatch(label)
            entity = part[1] if part else label
            if opens:
                self.entities.setdefault(entity, [])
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


def dump(documents: Iterable[Document], file: TextIO, changes: Changes) -> None:
    """There is no syntax to write: each word hangs from the root, and heads are first words."""
    entities = sentences = 0  # CorefUD wants ids that are unique in the file.
    for document in documents:
        count_losses(document, changes)
        file.write(f"# newdoc id = {as_cell(document.id, 'ids', changes)}\n")
        file.write("# global.Entity = eid-etype-head-other\n")
        if document.genre:
            file.write(f"# meta::genre = {as_cell(document.genre, 'genres', changes)}\n")
        items = _items(document, entities + 1, changes)
        entities += len(document.clusters)
        start = 0
        for sentence in filter(None, document.sentences):
            sentences += 1
            file.write(f"# sent_id = {sentences}\n")
            file.writelines(_sentence(document, sentence, start, items, changes))
            start += len(sentence)


def _items(document: Document, first_id: int, changes: Changes) -> dict[int, list[str]]:
    sentence_of = [number for number, sentence in enumerate(document.sentences) for _ in sentence]
    changes["mentions written across sentences, which CorefUD's own tools may refuse"] += sum(
        sentence_of[first] != sentence_of[last] for first, last in document.mentions
    )
    return bracket_items(
        document.clusters,
        changes,
        opening=lambda number: f"e{first_id + number}--1",
        closing=lambda number: f"e{first_id + number}",
    )


def _sentence(
    document: Document,
    sentence: list[str],
    start: int,
    items: dict[int, list[str]],
    changes: Changes,
) -> Iterator[str]:
    stop = start + len(sentence)
    speakers = document.speakers[start:stop] if document.speakers else [""]
    changes["sentences given to the first of their speakers"] += len(set(speakers)) > 1
    if speakers[0]:
        yield f"# speaker = {as_cell(speakers[0], 'speakers', changes)}\n"
    words = [as_cell(word, "words", changes) for word in sentence]
    offsets = (document.offsets or [])[start:stop]
    glued = {n for n in range(len(offsets) - 1) if offsets[n][1] == offsets[n + 1][0]}
    text = "".join(word if n in glued else f"{word} " for n, word in enumerate(words))
    yield f"# text = {text[:-1]}\n"
    for number, word in enumerate(words):
        misc = ["Entity=" + "".join(items[start + number])] if start + number in items else []
        misc += ["SpaceAfter=No"] * (number in glued)
        yield f"{number + 1}\t{word}\t_\t_\t_\t_\t0\t_\t_\t{'|'.join(misc) or '_'}\n"
    yield "\n"
