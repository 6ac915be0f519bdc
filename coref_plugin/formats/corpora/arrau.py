"""ARRAU, as MMAX2 or as Universal Anaphora. Of the whole corpus, the RST part is read."""

from collections.abc import Iterator
from dataclasses import replace

from coref_plugin.document import Document
from coref_plugin.formats.columns import ua
from coref_plugin.formats.files import find, matches, walk
from coref_plugin.formats.request import Request
from coref_plugin.formats.standoff import mmax, mmax_project

RST = "RST_DTreeBank"
WORDS = (f"*{mmax_project.WORDS}",)


def documents(request: Request) -> Iterator[Document]:
    if not request.path.is_dir():
        files = request.in_split([request.path])
        if matches(request.path, ["*.xml", "*.header", "*.mmax"]):
            return request.each(files, mmax.parse)
        return request.each(files, ua.parse)
    for file in walk(request.path):
        if RST in file.relative_to(request.path).parts[:-1]:
            request = replace(request, path=next(p for p in file.parents if p.name == RST))
            break
    files = find(request.path, WORDS + ua.PATTERNS)
    # A release may hold the same documents in both forms.
    if words := [file for file in files if matches(file, WORDS)]:
        return request.each(request.in_split(words), mmax.parse)
    return request.each(request.in_split(files), ua.parse)
