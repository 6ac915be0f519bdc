"""Chat messages: a file that is one list of them, or has one message or one list a line."""

from collections.abc import Iterator
from typing import Any

from more_itertools import peekable

from coref_plugin.document import Document
from coref_plugin.formats.json import jsonl
from coref_plugin.formats.source import Source
from coref_plugin.text.chat import checked_message, from_messages

PATTERNS = jsonl.PATTERNS
# "text" is a document's key too, but a message has it only in a list of parts.
KEYS = (
    r'\A(?![\s\S]*"(messages|sentences|document)"\s*:)(?=[\s\S]*"content"\s*:)'
    r'(?=[\s\S]*"(role|name)"\s*:)((?![\s\S]*"text"\s*:)|(?=[\s\S]*"content"\s*:\s*\[))'
)


def parse(source: Source) -> Iterator[Document]:
    values = peekable(_values(source))
    if values and isinstance(values.peek()[1], list):
        prefix = f"{source.name}_" if source.root else ""
        for position, (line, messages) in enumerate(values):
            with source.one_document(line):
                listed = messages if isinstance(messages, list) else [messages]
                yield _document(listed, f"{prefix}{position}", source)
        return
    messages = []
    for number, (line, message) in enumerate(values, 1):
        with source.at(line):
            checked_message(message, number)
        messages.append(message)
    yield _document(messages, source.name, source)


def _values(source: Source) -> Iterator[tuple[int, Any]]:
    lines = peekable((line, text.strip()) for line, text in source.lines() if text.strip())
    first = lines.peek((0, ""))[1]
    if not (first[-1:] in ("]", "}") and lines[1:2]):
        yield from source.json_values() if first else ()
        return
    for line, text in lines:
        yield line, source.json(text, line)


def _document(messages: list[Any], name: str, source: Source) -> Document:
    return from_messages(
        messages,
        id=name,
        language=source.language,
        find_speakers=source.find_speakers,
        changes=source.changes,
    )
