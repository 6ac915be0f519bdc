"""The coreference column of CoNLL files, as different corpora and tools spell it."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from coref_plugin.document import Span
from coref_plugin.formats.columns.brackets import Brackets
from coref_plugin.formats.columns.cells import is_number
from coref_plugin.formats.columns.conll_rows import CELL, NUMBERED, RANGE, Row
from coref_plugin.formats.source import Source

NO_MENTION = ("-", "_", "")
BRACKET = re.compile(r"(\()?([^()|]+)(\))?")
# What some files have in place of |. A label such as 1_2 or Lord_Byron keeps its own.
JOINER = re.compile(r"(?<=\))[_,;+]|(?<=\d)[_,;+](?=\()")
DIGITS_JOINED = re.compile(r"[_,;+]")


class _Cell(NamedTuple):
    line: int
    text: str
    first: int
    last: int
    """Mentions open at word `first`, and close at word `last`."""


def clusters_of(
    sentences: list[list[Row]], word: int, source: Source, mend: Callable[[str], str] | None
) -> list[list[Span]]:
    brackets = Brackets(source)
    # In the order of first appearance, by which the reference scorer settles repeated spans.
    clusters: dict[str, list[Span]] = {}
    for line, cell, first, last in _cells(sentences, word, source, bool(mend)):
        cell = mend(cell) if mend else cell
        if cell in NO_MENTION:
            continue
        for opens, label, closes in _items(cell, line, brackets, source):
            if opens:
                clusters.setdefault(label, [])
                brackets.open(label, first, line)
            if closes:
                span = brackets.close(label, last, line)
                if span[0] <= span[1]:
                    clusters[label].append(span)
                else:
                    source.changes["zero mentions dropped"] += 1
    brackets.finish()
    return [sorted(cluster) for cluster in clusters.values() if cluster]


def split_off_cells(sentence: list[Row], word: int, mends: bool) -> Iterator[tuple[Row, str, str]]:
    """Each row, its text up to its coreference cell, and that cell."""
    width = max(len(row.cells) for row in sentence)
    for row in (row for main in sentence for row in (*main.before, main, *main.after)):
        cell, text = row.cells[-1], row.text.rstrip(" \t")
        marked = mends or "(" in cell or ")" in cell
        # A row that ends in a tab has either an empty last cell or a stray tab.
        empty = row.text.endswith("\t") and (len(row.cells) < width or not marked)
        if empty:
            yield row, row.text, ""
        elif len(row.cells) <= word + 1:
            yield row, text + ("\t" if "\t" in text or word == 0 else " "), "-"
        elif text.endswith(cell):
            yield row, text.removesuffix(cell), cell
        else:  # its brackets had spaces between them
            yield row, text[: text.rindex("\t") + 1], cell


def check_last_column(rows: list[Row], word: int, source: Source) -> None:
    """Brackets in another column must not pass for a document without mentions."""
    for column in range(word + 1, min((len(row.cells) for row in rows), default=0)):
        marked = [row for row in rows if row.cells[column] not in NO_MENTION]
        if marked and all(NUMBERED.fullmatch(row.cells[column]) for row in marked):
            cause = f"coreference brackets must be in the last column, not in column {column + 1}"
            raise source.error(marked[0].line, cause)


def _cells(sentences: list[list[Row]], word: int, source: Source, mends: bool) -> Iterator[_Cell]:
    """The cells that are not empty."""
    position = 0
    for sentence in sentences:
        rows = list(split_off_cells(sentence, word, mends))
        end = position + len(sentence)
        for index, (row, _, cell) in enumerate(rows):
            size = int(row.is_word)
            if (
                cell not in NO_MENTION
                and not size
                and (found := RANGE.fullmatch(row.cells[word - 1]))
            ):
                size = max(0, min(int(found[2]) - int(found[1]) + 1, end - position))
                if any(part not in NO_MENTION for _, _, part in rows[index + 1 : index + 1 + size]):
                    source.changes[
                        "cells of multiword tokens ignored, as their words have some"
                    ] += 1
                    continue
            if cell not in NO_MENTION:
                yield _Cell(row.line, cell, position, position + size - 1)
            position += row.is_word


def _items(cell: str, line: int, brackets: Brackets, source: Source) -> list[tuple[str, str, str]]:
    """A bare label says that the word is inside a mention that is open, and adds nothing."""
    items = BRACKET.findall(joined := JOINER.sub("|", cell))
    bare = (label for opens, label, closes in items if not (opens or closes))
    inside = (
        label in NO_MENTION
        or brackets.is_open(label)
        or all(is_number(part) and brackets.is_open(part) for part in DIGITS_JOINED.split(label))
        for label in bare
    )
    if not CELL.fullmatch(joined) and not (all(inside) and _is_tidy(joined, items)):
        cause = f"the last column must hold brackets such as (0, 0) or (0), or -; not {cell[:40]!r}"
        raise source.error(line, cause)
    return items


def _is_tidy(cell: str, items: list[tuple[str, str, str]]) -> bool:
    """Nothing of the cell lies outside its items, and none of these is a piece of a parse."""
    return "".join(map("".join, items)) == cell.replace("|", "") and not re.search(r"[*\s]", cell)
