"""OntoNotes 5.0 as CoNLL-2012 lays it out, in English, Chinese and Arabic."""

import re
from collections.abc import Iterator
from pathlib import Path

from coref_plugin._util.change_counts import Changes
from coref_plugin.document import Document
from coref_plugin.formats.columns import conll
from coref_plugin.formats.columns.kept import respelt
from coref_plugin.formats.corpora.selection import in_language
from coref_plugin.formats.files import find, matches, walk
from coref_plugin.formats.request import Request, named_split
from coref_plugin.formats.source import Source

GOLD = ("*gold_conll",)
SKELETONS = ("*_skel",)
LANGUAGES = {"english": "en", "chinese": "zh", "arabic": "ar"}
# Vowel marks, and a backtick that stands for one of them.
ARABIC_MARKS = re.compile("[\u0617-\u061a\u064b-\u0652`]")
ALEF = "\u0627"


def documents(request: Request) -> Iterator[Document]:
    files = find(request.path, GOLD + SKELETONS)
    # With nothing but skeletons, reading the first one tells the user why it will not do.
    files = [file for file in files if matches(file, GOLD)] or files
    files = request.in_split(in_language(request, files, _language))
    # The usual preparation leaves train.english.v4_gold_conll beside the tree it was joined from.
    joined = {_part(request, file) for file in files if _is_joined(file)}
    files = [file for file in files if _is_joined(file) or _part(request, file) not in joined]
    others = sum(matches(file, ["*.conll"]) for file in walk(request.path))
    Changes({".conll files left out, as this is read as ontonotes": others}).warn(
        request.shown(request.path)
    )
    return request.each(files, _parse)


def _language(file: Path) -> str | None:
    for word in reversed(re.split(r"[/.]", file.absolute().as_posix().lower())):
        if word in LANGUAGES:
            return LANGUAGES[word]
    return None


def _is_joined(file: Path) -> bool:
    return named_split(Path(file.name)) is not None


def _part(request: Request, file: Path) -> tuple[str | None, str | None]:
    return named_split(file.relative_to(request.path)), _language(file)


def _parse(source: Source) -> Iterator[Document]:
    for document in conll.parse(source):
        words = document.words
        analysed = 2 * sum(word.count("#") > 1 for word in words) > len(words)
        clean = _arabic if analysed or _language(source.path) == "ar" else _unescaped
        yield respelt(document, [list(map(clean, sentence)) for sentence in document.sentences])


def _unescaped(word: str) -> str:
    return word[1:] if word in ("/.", "/?") else word


def _arabic(word: str) -> str:
    """The surface form without its analyses, spelled as ordinary text is."""
    form = word.partition("#")[0] or "#"
    if form in ("{", "}"):
        return form
    return _unescaped(ARABIC_MARKS.sub("", re.sub("[{}]", ALEF, form)) or form)
