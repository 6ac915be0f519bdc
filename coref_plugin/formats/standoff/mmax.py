"""MMAX2: a file of words, and a file for each level of markables, which sets or pointers link."""

from collections.abc import Iterator
from itertools import pairwise

from coref_plugin.document import Document
from coref_plugin.formats.files import find, matches
from coref_plugin.formats.markables import clusters_of
from coref_plugin.formats.request import Request
from coref_plugin.formats.source import Source
from coref_plugin.formats.standoff.mmax_levels import SENTENCE_LEVELS, Levels, spans_of
from coref_plugin.formats.standoff.mmax_project import PATHS, WORDS, files_of, name_of
from coref_plugin.formats.standoff.xml_elements import elements

PATTERNS = ("*.mmax", f"*{WORDS}")
NAMES = (*PATTERNS, "*_level.xml", PATHS)


def documents(request: Request) -> Iterator[Document]:
    files = find(request.path, PATTERNS)
    # A project file stands for the file of words that has its name.
    projects = {(file.parent, name_of(file)) for file in files if matches(file, ["*.mmax"])}
    files = [
        file
        for file in files
        if matches(file, ["*.mmax"])
        or projects.isdisjoint((folder, name_of(file)) for folder in file.parents[:2])
    ]
    return request.each(request.in_split(files), parse)


def parse(source: Source) -> Iterator[Document]:
    files = files_of(source)
    found = elements(files.words, "word")
    positions = {word.attributes.get("id", ""): number for number, word in enumerate(found)}
    for number, word in enumerate(found):
        if positions[word.attributes.get("id", "")] != number:
            raise files.words.error(word.line, "this word's id is missing, or is used again")
    words = [word.text for word in found]

    breaks = {0, len(words)}
    if level := next(filter(None, map(files.levels.get, SENTENCE_LEVELS)), None):
        for sentence in elements(level, "markable"):
            for first, _ in sorted(spans_of(level, sentence, "span", positions))[:1]:
                breaks.add(first)
    else:
        source.changes["documents read as one sentence, as they have no sentence level"] += 1
    sentences = [words[start:stop] for start, stop in pairwise(sorted(breaks))]
    markables = Levels(files, positions).markables()
    yield Document(files.name, sentences, clusters_of(markables, source.changes))
