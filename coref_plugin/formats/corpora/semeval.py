"""SemEval-2010 Task 1, in Catalan, Spanish, Italian and Dutch."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from coref_plugin._util.change_counts import Changes
from coref_plugin.document import Document
from coref_plugin.formats.columns import conll
from coref_plugin.formats.columns.kept import respelt
from coref_plugin.formats.corpora.empty_tokens import drop_words
from coref_plugin.formats.corpora.selection import in_language
from coref_plugin.formats.files import find
from coref_plugin.formats.request import Request, named_split
from coref_plugin.formats.source import Source

NAMES = ("??.train.txt", "??.devel.txt", "??.test.txt")
PATTERNS = (*NAMES, "*.conll")
ENCODINGS = {"it": "latin-1"}


def _garbled(letter: str) -> str:
    """What three readings as Mac Roman made of a Latin-1 letter in the Dutch files."""
    text = letter.encode("latin-1").decode("mac_roman")
    return text.encode().decode("mac_roman").encode().decode("mac_roman")


DUTCH_LETTERS = {_garbled(letter): letter for letter in map(chr, range(0xC0, 0x100))}
GARBLED = re.compile("|".join(map(re.escape, sorted(DUTCH_LETTERS, key=len, reverse=True))))


def documents(request: Request) -> Iterator[Document]:
    request.check_fold(1)
    files = in_language(request, find(request.path, PATTERNS), _language)
    if request.split and request.path.is_dir():
        # The dev files lie in the folder "training", so only a file's own name counts.
        files = [file for file in files if named_split(Path(file.name)) == request.split]
        if not files:
            raise request.error(f"no file in here is named for the {request.split} split")
    else:
        files = request.in_split(files)
    for file in files:
        language = _language(file) or (request.language or "").lower()
        encoding = request.encoding or ENCODINGS.get(language)
        yield from replace(request, encoding=encoding).each(
            [file], partial(_parse, language=language)
        )


def _language(file: Path) -> str | None:
    named = re.match(r"([a-z]{2})\.(train|devel|test)\b", file.name.lower())
    return named[1] if named else None


def _parse(source: Source, language: str) -> Iterator[Document]:
    for document in conll.parse(source, column=1, mend=partial(_mended, changes=source.changes)):
        if language not in ("it", "nl"):
            document = drop_words(
                document, lambda word: word == "_", "elided subjects", source.changes
            )
        sentences = [
            [_word(word, language, source.changes) for word in sentence]
            for sentence in document.sentences
        ]
        yield respelt(document, sentences)


def _word(word: str, language: str, changes: Changes) -> str:
    if language in ("ca", "es"):
        return word.replace("_", " ").strip() or word  # Names are joined: Ramon_Llull.
    word, count = GARBLED.subn(lambda found: DUTCH_LETTERS[found[0]], word)
    changes["mis-encoded letters repaired"] += count
    return word


def _mended(cell: str, changes: Changes) -> str:
    """Undo the damage that the last column has in places."""
    mended = cell.lstrip("-_")
    if mended.isdecimal():
        mended = f"({mended})"
    elif not re.search(r"\(\d|\d\)", mended):
        mended = "-"  # A tag or a semantic role has landed in this column.
    changes["damaged coreference cells repaired"] += mended != cell
    return mended
