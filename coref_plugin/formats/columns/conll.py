"""CoNLL-2012 and its relatives: a word a row, with coreference brackets in the last column."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import TextIO

from coref_plugin._util.change_counts import Changes
from coref_plugin.document import Document, Span
from coref_plugin.formats.columns import conll_rows
from coref_plugin.formats.columns.brackets import Brackets, bracket_items
from coref_plugin.formats.columns.cells import as_cell, count_losses, known_speakers
from coref_plugin.formats.columns.conll_rows import CELL, Row
from coref_plugin.formats.source import Source

PATTERNS = ("*.conll", "*_conll")
HEADER = re.compile(r"\((.*)\)[ \t]*+;?[ \t]*+(?:part[ \t]*+(\d{1,9}))?", re.IGNORECASE)
ONTONOTES_ID = re.compile(r"((bc|bn|mz|nw|pt|tc|wb)/\w+/\d\d/\w+?_\d{4})(?:_(0|[1-9]\d{0,8}))?")
BRACKET = re.compile(r"(\()?([^()|]+)(\))?")
NUMBERED = re.compile(r"(?:\(\d++\)?|\d++\)|\|)++")
SPEAKER_COLUMN = 9
UNKNOWN = ("-", "_", "*")


def parse(
    source: Source, column: int | None = None, mend: Callable[[str], str] | None = None
) -> Iterator[Document]:
    """`column` fixes the word column, and `mend` repairs a corpus's damaged bracket cells."""
    for position, block in enumerate(conll_rows.blocks(source)):
        with source.one_document(None):
            yield _document(block, position, source, column, mend)


def _document(
    block: conll_rows.Block,
    position: int,
    source: Source,
    column: int | None,
    mend: Callable[[str], str] | None,
) -> Document:
    conll_rows.check_block(block, source)
    word = conll_rows.word_column(block.rows) if column is None else column
    sentences = conll_rows.sentences(block.rows, word, source)
    rows = [row for sentence in sentences for row in sentence]
    if rows and all(row.cells[word] == "[WORD]" for row in rows):
        raise source.error(
            rows[0].line,
            "this is a skeleton file: it has [WORD] for every word. Merge it with the licensed "
            "OntoNotes 5.0 text (skeleton2conll.sh) and read the *_gold_conll files",
        )
    conll_rows.check_words(rows, word, source)
    name = _id(block.header or "") or (f"{source.name}_{position}" if position else source.name)
    clusters = _clusters(sentences, word, source, mend)
    if not clusters:
        _check_last_column(rows, word, source)
    return Document(
        name,
        [[row.cells[word] for row in sentence] for sentence in sentences],
        clusters,
        known_speakers([_speaker(row) for row in rows]) if word == 3 else None,
        genre=_genre(name),
    )


def dump(documents: Iterable[Document], file: TextIO, changes: Changes) -> None:
    """Twelve tab-separated columns, as the reference scorer and CoNLL-2012 readers take them.

    The tag XX is how OntoNotes marks a word that has no parse.
    """
    seen = set()
    for document in documents:
        count_losses(document, changes)
        changes["ids repeated, which the reference scorer cannot tell apart"] += document.id in seen
        seen.add(document.id)
        lost_genre = document.genre not in (None, _genre(document.id))
        changes["documents written without their genre"] += lost_genre
        name, part = as_cell(document.id, "ids", changes), 0
        header = f"({name}); part 000"
        if known := ONTONOTES_ID.fullmatch(name):
            name, part = known[1], int(known[3] or 0)
            header = f"({name}); part {part:03}" if known[3] else f"({name});"
        file.write(f"#begin document {header}\n")
        name = re.sub(r"^#|[\s\ufeff]", "_", name)
        items = bracket_items(document.clusters, changes, str, str)
        position = 0
        for sentence in filter(None, document.sentences):
            for number, word in enumerate(sentence):
                speaker = document.speakers[position] if document.speakers else ""
                changes["speakers named -, _ or * written as unknown"] += speaker in UNKNOWN
                speaker = as_cell(speaker or "-", "speakers", changes)
                word = as_cell(word, "words", changes)
                cell = "|".join(items.get(position, "-"))
                file.write(
                    f"{name}\t{part}\t{number}\t{word}\tXX\t-\t-\t-\t-\t{speaker}\t*\t{cell}\n"
                )
                position += 1
            file.write("\n")
        file.write("#end document\n")


def _check_last_column(rows: list[Row], word: int, source: Source) -> None:
    """Brackets in another column must not pass for a document without mentions."""
    for column in range(word + 1, min((len(row.cells) for row in rows), default=0)):
        marked = [row for row in rows if row.cells[column] not in ("-", "_")]
        if marked and all(NUMBERED.fullmatch(row.cells[column]) for row in marked):
            cause = f"coreference brackets must be in the last column, not in column {column + 1}"
            raise source.error(marked[0].line, cause)


def _id(header: str) -> str:
    """OntoNotes parts get their usual key. Elsewhere part 0 is the document itself."""
    found = HEADER.fullmatch(header)
    if not found:
        return header
    name, part = found.groups()
    if part is not None and (int(part) or _genre(name)):
        return f"{name}_{int(part)}"
    return name


def _genre(name: str) -> str | None:
    known = ONTONOTES_ID.fullmatch(name)
    return known[2] if known else None


def _speaker(row: Row) -> str:
    speaker = row.cells[SPEAKER_COLUMN] if len(row.cells) >= 12 else ""
    return "" if speaker in UNKNOWN else speaker


def _clusters(
    sentences: list[list[Row]], word: int, source: Source, mend: Callable[[str], str] | None
) -> list[list[Span]]:
    brackets = Brackets(source)
    # In the order of first appearance, by which the reference scorer settles repeated spans.
    clusters: dict[str, list[Span]] = {}
    cells = (
        found for sentence in sentences for found in _bracket_cells(sentence, word, bool(mend))
    )
    for position, (line, cell) in enumerate(cells):
        if mend and cell not in ("-", "_"):
            cell = mend(cell)
        if cell in ("-", "_"):
            continue
        if not CELL.fullmatch(cell):
            cause = (
                f"the last column must hold brackets such as (0, 0) or (0), or -; not {cell[:40]!r}"
            )
            raise source.error(line, cause)
        for opens, label, closes in BRACKET.findall(cell):
            if opens:
                clusters.setdefault(label, [])
                brackets.open(label, position, line)
            if closes:
                span = brackets.close(label, position, line)
                clusters[label].append(span)
    brackets.finish()
    return [sorted(cluster) for cluster in clusters.values()]


def _bracket_cells(sentence: list[Row], word: int, mends: bool) -> Iterator[tuple[int, str]]:
    width = max(len(row.cells) for row in sentence)
    for row in sentence:
        cell = row.cells[-1]
        marked = mends or "(" in cell or ")" in cell
        # A row that ends in a tab has either an empty last cell or a stray tab.
        empty = row.text.endswith("\t") and (len(row.cells) < width or not marked)
        yield row.line, "-" if empty or len(row.cells) == word + 1 else cell
