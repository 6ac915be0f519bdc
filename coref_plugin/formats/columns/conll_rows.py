"""Finding documents, sentences and the word column in CoNLL files of any width."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from coref_plugin import limits
from coref_plugin.formats.columns.cells import BLANKS, is_number
from coref_plugin.formats.source import Source

DIRECTIVE = re.compile(r"#[ \t]*(begin|end)[ \t]+document\b(.*)", re.IGNORECASE)
CELL = re.compile(r"[-_]|(?:\([^()|*\s]++\)?|[^()|*\s]++\)|\|)++")
NUMBERED = re.compile(r"(?:\(\d++\)?|\d++\)|\|)++")
RANGE = re.compile(r"(\d{1,9})-(\d{1,9})")
EMPTY_NODE = re.compile(r"\d+\.\d+")
# A row as a spreadsheet saves it.
SEPARATED = re.compile(r".+[,;](?:[-_][,;]?|\([\d()|]+|\d+\))")


@dataclass(slots=True)
class Row:
    line: int
    text: str
    cells: list[str]
    after_blank: bool
    is_word: bool = True
    before: tuple["Row", ...] = ()
    after: tuple["Row", ...] = ()
    """The rows of multiword tokens and empty nodes that go with this word."""


@dataclass
class Block:
    """The rows of one document. `header` is what follows `#begin document`."""

    header: str | None = None
    rows: list[Row] = field(default_factory=list)
    lines: list[str] = field(default_factory=list)
    start: int = 1
    """All its lines as the file has them, and the number of the first."""
    ended: bool = False
    stray: bool = False
    """It has no header, in a file whose other documents have."""


def blocks(source: Source) -> Iterator[Block]:
    """A file with no `#begin document` line is one document, or one for each `#end document`."""
    block = Block()
    headed = blank = False
    for line, text in source.lines():
        stripped = text.strip(" \t")
        if not stripped:
            blank = True
        elif directive := DIRECTIVE.match(stripped):
            if directive[1].lower() == "begin":
                block.stray = block.header is None and (headed or not block.ended)
                headed = True
                if _is_document(block):
                    yield block
                    block = Block(start=line)
                block = Block(directive[2].strip(), lines=block.lines, start=block.start)
            else:
                block.ended = True
        else:
            row = Row(line, text, _cells(stripped), blank)
            blank = False
            if block.ended and not _is_remark(row):
                yield from _finished(block, headed)
                block = Block(start=line)
            if not block.ended:
                block.rows.append(row)
        block.lines.append(text)
        if len(block.rows) > limits.WORDS or len(block.lines) > 3 * limits.WORDS:
            raise source.error(line, limits.TOO_MANY_WORDS)
    yield from _finished(block, headed)


def _is_document(block: Block) -> bool:
    return block.header is not None or not all(map(_is_remark, block.rows))


def _finished(block: Block, headed: bool) -> Iterator[Block]:
    block.stray = headed and block.header is None
    if _is_document(block):
        yield block


def check_block(block: Block, source: Source) -> None:
    first = next((row for row in block.rows if not _is_remark(row)), None)
    if first and block.stray:
        raise source.error(first.line, "this row is outside #begin document and #end document")
    if first and len(first.cells) == 1 and SEPARATED.fullmatch(first.cells[0]):
        raise source.error(first.line, "columns must be separated by tabs or spaces")


def word_column(rows: list[Row]) -> int:
    """The layout that most rows suggest, so that a word which is a number cannot mislead."""
    votes = Counter(_suggested_column(row.cells) for row in rows[:200] if not _is_remark(row))
    return max(votes, key=lambda column: (votes[column], column), default=0)


def sentences(rows: list[Row], column: int, source: Source) -> list[list[Row]]:
    """The rows that are words, in sentences."""
    words: list[Row] = []
    others: list[Row] = []
    blank = False
    for row in rows:
        blank = blank or row.after_blank
        if _is_remark(row) or (row.cells[0][0] == "#" and not _fits(row, column)):
            may_be_a_word = column == 0 or not _is_remark(row)
            source.changes["lines that start with # skipped as comments"] += may_be_a_word
            continue
        if column == 0 and "\t" in row.text.strip():
            row.cells = [cell.strip(" ") for cell in row.text.split("\t") if cell.strip(" ")]
            row.cells[-1] = _joined(row.cells[-1])
        number = row.cells[column - 1] if 0 < column < len(row.cells) else ""
        if not number.isdecimal() and (RANGE.fullmatch(number) or EMPTY_NODE.fullmatch(number)):
            row.is_word = False
            if "." in number and words and not blank and not others:
                words[-1].after += (row,)
            else:
                others.append(row)
            continue
        if not _fits(row, column):
            cause = f"the other rows have a number in column {column} and then the word"
            raise source.error(row.line, cause)
        row.after_blank, blank = blank, False
        if others:
            row.before, others = tuple(others), []
        words.append(row)
    if others:
        raise source.error(others[0].line, "no word follows this multiword token or empty node")
    grouped: list[list[Row]] = []
    for row, starts in zip(words, _sentence_starts(words, column)):
        if starts or not grouped:
            grouped.append([])
        grouped[-1].append(row)
    return grouped


def check_words(rows: list[Row], column: int, source: Source) -> None:
    """Refuse a layout that we don't know, in which a name or a number would pass for the word."""
    if len(rows) < 4 or any(len(row.cells) < column + 3 for row in rows):
        return
    words, following = ({row.cells[n] for row in rows} for n in (column, column + 1))
    named = column == 0 and len(words) == 1
    if (named or all(map(is_number, words))) and len(following) > 1:
        cause = (
            f"column {column + 1} does not hold words. A row must start with: word; number, word; "
            "document, number, word; or document, part, number, word"
        )
        raise source.error(rows[0].line, cause)


def _sentence_starts(rows: list[Row], column: int) -> list[bool]:
    """Word numbers that restart are surer than blank lines, which editors add and remove."""
    numbers = [int(row.cells[column - 1]) for row in rows] if column else []
    steps = [
        "on" if number == before + 1 else "restart" if number == numbers[0] else "jump"
        for before, number in pairwise(numbers)
    ]
    if set(steps) == {"on", "restart"}:
        return [number == numbers[0] for number in numbers]
    return [row.after_blank for row in rows]


def _cells(text: str) -> list[str]:
    """In a row that tabs separate throughout, a word or a speaker may hold spaces."""
    cells = text.split("\t")
    if cells[1:] and " " not in cells[0].rstrip(" "):
        cells[-1] = _joined(cells[-1])
    if " " in cells[0].rstrip(" ") or " " in cells[-1].lstrip(" "):
        return BLANKS.split(text)
    if " " in text or "" in cells:
        return [cell.strip(" ") for cell in cells if cell.strip(" ")]
    return cells


def _joined(cell: str) -> str:
    """Brackets that have spaces between them are one cell."""
    if " " in cell and NUMBERED.fullmatch(joined := "|".join(cell.split())):
        return joined
    return cell


def _suggested_column(cells: list[str]) -> int:
    # A row may lack its last cell, where an empty one stands for "no mention".
    width = len(cells) - (len(cells) > 1 and bool(CELL.fullmatch(cells[-1])))
    if width > 3 and is_number(cells[1]) and is_number(cells[2]):
        return 3
    if width > 2 and is_number(cells[1]):
        return 2
    return 1 if width > 1 and is_number(cells[0]) else 0


def _fits(row: Row, column: int) -> bool:
    return len(row.cells) > column and (column == 0 or is_number(row.cells[column - 1]))


def _is_remark(row: Row) -> bool:
    """A line that starts with # is a comment unless it ends as a row does: `#1  (0)` is a word."""
    if row.cells[0][0] != "#":
        return False
    if len(row.cells) == 1:
        return not (row.text.endswith("\t") or row.cells[0][1:].isdecimal())
    return not CELL.fullmatch(row.cells[-1])
