"""Plain text, Markdown and captions: one document a file, whose layout `tokenise` reads."""

from collections.abc import Iterator

from coref_plugin.document import Document
from coref_plugin.formats.source import Source
from coref_plugin.text.characters import normalised
from coref_plugin.text.speakers import captions
from coref_plugin.text.tokenise import tokenise

PATTERNS = ("*.txt", "*.text")
MARKDOWN = ("*.md", "*.markdown")
VTT, SRT = ("*.vtt",), ("*.srt",)


def parse(source: Source) -> Iterator[Document]:
    yield document_of(source.text(), source)


def parse_captions(source: Source) -> Iterator[Document]:
    """Unlike plain text, a file that is named as captions must be well formed."""
    text = source.text()
    if fault := captions.first_fault(normalised(text)):
        raise source.error(fault, "expected a cue's times, such as 00:00:01.000 --> 00:00:04.000")
    yield document_of(text, source)


def document_of(text: str, source: Source) -> Document:
    return tokenise(
        text, id=source.name, language=source.language, find_speakers=source.find_speakers
    )
