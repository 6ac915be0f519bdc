"""GAP (Webster et al. 2018): a passage a row, in which one pronoun and two names are marked."""

from collections.abc import Iterator

from coref_plugin.document import Document
from coref_plugin.errors import CorefError
from coref_plugin.formats.source import Source
from coref_plugin.text.tokenise import tokenise

PATTERNS = ("gap-*.tsv",)
_COLUMNS = "id text pronoun pronoun-offset a a-offset a-coref b b-offset b-coref".split()


def parse(source: Source) -> Iterator[Document]:
    header: list[str] = []
    for number, line in source.lines():
        if not line.strip():
            continue
        cells = line.split("\t")
        with source.one_document(number) if header else source.at(number):
            if not header:
                header = [cell.strip().lower() for cell in cells]
                if missing := [name for name in _COLUMNS if name not in header]:
                    raise CorefError(f"GAP's header lacks the column {missing[0]!r}")
            elif len(cells) != len(header):
                raise CorefError(f"the row has {len(cells)} columns, and the header {len(header)}")
            else:
                yield _document(dict(zip(header, cells)), source)


def _document(row: dict[str, str], source: Source) -> Document:
    clusters = [[_span(row, "pronoun")]]
    for name in "ab":
        answer = row[f"{name}-coref"].strip().upper()
        if answer not in ("TRUE", "FALSE"):
            raise CorefError(f"{name.upper()}-coref is {answer!r}, not TRUE or FALSE")
        if answer == "TRUE":
            clusters[0].append(_span(row, name))
        else:
            clusters.append([_span(row, name)])
    return tokenise(
        row["text"],
        id=row["id"],
        char_clusters=clusters,
        changes=source.changes,
        find_speakers=False,
    )


def _span(row: dict[str, str], column: str) -> tuple[int, int]:
    words, offset = row[column].strip(), row[f"{column}-offset"].strip()
    if not (offset.isdecimal() and row["text"].startswith(words, int(offset))):
        raise CorefError(f"the text does not have {words!r} at offset {offset!r}")
    return int(offset), int(offset) + len(words)
