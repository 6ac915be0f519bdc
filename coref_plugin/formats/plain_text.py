"""Plain text: one document a file, with no annotation."""

from collections.abc import Iterator

from coref_plugin.document import Document
from coref_plugin.formats.source import Source
from coref_plugin.text.tokenise import tokenise

PATTERNS = ("*.txt", "*.text")


def parse(source: Source) -> Iterator[Document]:
    yield tokenise(source.text(), id=source.name, language=source.language)
