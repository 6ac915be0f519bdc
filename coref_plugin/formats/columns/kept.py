"""Keeping a file's other columns and comments, from the reader to the writer of one format."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from zlib import crc32

from more_itertools import spy

from coref_plugin._util.change_counts import Changes
from coref_plugin.document import Columns, Document
from coref_plugin.formats.columns.conll_rows import RANGE


def checksum(document: Document) -> int:
    """Of all that the lines say of a document, which is all but its clusters."""
    return crc32(
        ascii((document.id, document.sentences, document.speakers, document.genre)).encode()
    )


def respelt(document: Document, sentences: list[list[str]]) -> Document:
    """The same words in another spelling. They are written back as the file had them."""
    document = replace(document, sentences=sentences)
    if document.columns:
        document.columns = replace(document.columns, checksum=checksum(document))
    return document


def multiword_tokens(document: Document) -> Iterator[tuple[int, int, str]]:
    """The first word, the number of words and the spelling of each token such as "del"."""
    columns = document.columns
    if columns and columns.format == "conllu" and columns.checksum == checksum(document):
        for word, place in enumerate(columns.word_lines):
            node, _, rest = columns.lines[place - 1].partition("\t")
            if place and (found := RANGE.fullmatch(node)):
                yield word, int(found[2]) - int(found[1]) + 1, rest.partition("\t")[0]


def with_columns(
    documents: Iterable[Document], format: str, changes: Changes
) -> Iterator[tuple[Document, Columns | None, bool]]:
    """Each document, its lines if they hold, and whether it is the only one of its file."""
    first, documents = spy(documents, 2)
    for document in documents:
        columns = document.columns
        if columns and columns.format != format:
            columns = None
        if columns and columns.checksum != checksum(document):
            changes["documents that have changed written without their other columns"] += 1
            columns = None
        yield document, columns, len(first) == 1
