"""CoNLL-2012 and its relatives: a word a row, with coreference brackets in the last column."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import TextIO

from coref_plugin._util.change_counts import Changes
from coref_plugin.document import Columns, Document
from coref_plugin.formats.columns import conll_cells, conll_rows
from coref_plugin.formats.columns.brackets import bracket_items
from coref_plugin.formats.columns.cells import as_cell, count_losses, known_speakers
from coref_plugin.formats.columns.conll_rows import DIRECTIVE, Row
from coref_plugin.formats.columns.kept import checksum, with_columns
from coref_plugin.formats.source import Source

PATTERNS = ("*.conll", "*_conll")
HEADER = re.compile(r"\((.*)\)[ \t]*+;?[ \t]*+(?:part[ \t]*+(\d{1,9}))?", re.IGNORECASE)
ONTONOTES_ID = re.compile(r"((bc|bn|mz|nw|pt|tc|wb)/\w+/\d\d/\w+?_\d{4})(?:_(0|[1-9]\d{0,8}))?")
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
    clusters = conll_cells.clusters_of(sentences, word, source, mend)
    if not clusters:
        conll_cells.check_last_column(rows, word, source)
    document = Document(
        name,
        [[row.cells[word] for row in sentence] for sentence in sentences],
        clusters,
        known_speakers([_speaker(row) for row in rows]) if word == 3 else None,
        genre=_genre(name),
    )
    lines, blanks = block.lines, Counter[str]()
    for sentence in sentences:
        for row, head, cell in conll_cells.split_off_cells(sentence, word, bool(mend)):
            is_blank = cell in conll_cells.NO_MENTION
            blanks[cell] += is_blank
            lines[row.line - block.start] = (
                head if row.is_word else head + (cell if is_blank else "-")
            )
    no_mention = max(conll_cells.NO_MENTION, key=blanks.__getitem__)
    places = [row.line - block.start for row in rows]
    document.columns = Columns("conll", lines, places, checksum(document), no_mention)
    return document


def dump(documents: Iterable[Document], file: TextIO, changes: Changes) -> None:
    seen = set()
    for document, columns, alone in with_columns(documents, "conll", changes):
        changes["ids repeated, which the reference scorer cannot tell apart"] += document.id in seen
        seen.add(document.id)
        items = bracket_items(document.clusters, changes, lambda number, _: str(number), str)
        cells = {word: "|".join(brackets) for word, brackets in items.items()}
        if columns:
            lines = _kept_lines(document, columns, cells, alone, changes)
        else:
            lines = list(_new_lines(document, cells, changes))
        file.writelines(f"{line}\n" for line in lines)


def _kept_lines(
    document: Document, columns: Columns, cells: dict[int, str], alone: bool, changes: Changes
) -> list[str]:
    """Among other documents, one whose header gives no name gets a header that does."""
    lines = columns.lines.copy()
    for word, place in enumerate(columns.word_lines):
        lines[place] += cells.get(word, columns.no_mention)
    directives = {
        found[1].lower(): (place, found[2].strip())
        for place, line in enumerate(lines)
        if "#" in line and (found := DIRECTIVE.match(line.strip()))
    }
    place, header = directives.get("begin", (0, None))
    if not alone and not _id(header or ""):
        lines[place : place + (header is not None)] = [_header(document, changes)[0]]
    return lines if alone or "end" in directives else [*lines, "#end document"]


def _header(document: Document, changes: Changes) -> tuple[str, str, int]:
    """The first line, and the name and the part for the first two columns."""
    name, part = as_cell(document.id, "ids", changes), 0
    header = f"({name}); part 000"
    if known := ONTONOTES_ID.fullmatch(name):
        name, part = known[1], int(known[3] or 0)
        header = f"({name}); part {part:03}" if known[3] else f"({name});"
    return f"#begin document {header}", re.sub(r"^#|[\s\ufeff]", "_", name), part


def _new_lines(document: Document, cells: dict[int, str], changes: Changes) -> Iterator[str]:
    """Twelve tab-separated columns, as the reference scorer and CoNLL-2012 readers take them.

    The tag XX is how OntoNotes marks a word that has no parse.
    """
    count_losses(document, changes)
    lost_genre = document.genre not in (None, _genre(document.id))
    changes["documents written without their genre"] += lost_genre
    header, name, part = _header(document, changes)
    yield header
    position = 0
    for sentence in filter(None, document.sentences):
        for number, word in enumerate(sentence):
            speaker = document.speakers[position] if document.speakers else ""
            changes["speakers named -, _ or * written as unknown"] += speaker in UNKNOWN
            speaker = as_cell(speaker or "-", "speakers", changes)
            word, cell = as_cell(word, "words", changes), cells.get(position, "-")
            yield f"{name}\t{part}\t{number}\t{word}\tXX\t-\t-\t-\t-\t{speaker}\t*\t{cell}"
            position += 1
        yield ""
    yield "#end document"


def part_id(name: str, part: int) -> str:
    """OntoNotes parts get their usual key. Elsewhere part 0 is the document itself."""
    return f"{name}_{part}" if part or _genre(name) else name


def _id(header: str) -> str:
    found = HEADER.fullmatch(header)
    if not found:
        return header if header.strip("(); _-") else ""
    return found[1] if found[2] is None else part_id(found[1], int(found[2]))


def _genre(name: str) -> str | None:
    known = ONTONOTES_ID.fullmatch(name)
    return known[2] if known else None


def _speaker(row: Row) -> str:
    speaker = row.cells[SPEAKER_COLUMN] if len(row.cells) >= 12 else ""
    return "" if speaker in UNKNOWN else speaker
