"""From what a caller passes to a Document, or to a Cast."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from os import PathLike
from typing import Any

from coref_plugin._util.change_counts import Changes
from coref_plugin._util.files import AnyPath
from coref_plugin.document import Document
from coref_plugin.errors import CorefError
from coref_plugin.formats.cast import read_cast
from coref_plugin.formats.json.jsonl import from_json
from coref_plugin.limits import check_words
from coref_plugin.text.chat import from_messages
from coref_plugin.text.english.cast import Cast, Entries
from coref_plugin.text.offsets import with_mentions
from coref_plugin.text.sentences import sentences_of_words
from coref_plugin.text.spans import checked_slice, checked_span
from coref_plugin.text.tokenise import tokenise

Input = str | Sequence[str | Sequence[str] | Mapping[str, Any]] | Mapping[str, Any] | Document
"""A text, words, sentences of words, chat messages, a line of the `jsonl` format, or a Document."""

GivenMentions = Iterable[Sequence[int]]
"""Slices where the input has a text; first and last words where it has none."""

GivenCast = Cast | Entries | AnyPath


def to_cast(value: GivenCast | None, encoding: str | None = None) -> Cast | None:
    if value is None or isinstance(value, Cast):
        return value
    return read_cast(value, encoding) if isinstance(value, str | PathLike) else Cast(value)


def to_document(
    value: Input,
    language: str,
    mentions: GivenMentions | None = None,
    id: str = "",
    find_speakers: bool = True,
) -> Document:
    """With `mentions`, the document's clusters are those mentions, one each."""
    document = _document(value, {"id": id, "language": language, "find_speakers": find_speakers})
    check_words(document)
    if mentions is None:
        return document
    if document.text is None or document.offsets is None:
        length = sum(map(len, document.sentences))
        spans = sorted({checked_span(length, span) for span in mentions})
        return replace(document, clusters=[[span] for span in spans])
    slices = sorted({checked_slice(document.text, span) for span in mentions})
    return with_mentions(document, [[span] for span in slices], Changes())


def _document(value: Input, options: dict[str, Any]) -> Document:
    if isinstance(value, Document):
        return value
    if isinstance(value, str):
        return tokenise(value, **options)
    if isinstance(value, Mapping):
        return from_json(value, **options)
    if not isinstance(value, list | tuple):
        raise CorefError(
            f"expected a text, a list of words or a list of sentences, not {type(value).__name__}. "
            "For many documents, use pipe()"
        )
    if value and all(isinstance(item, Mapping) for item in value):
        return from_messages(value, **options)
    if not all(isinstance(word, str) for word in value):
        sentences = [list(item) if isinstance(item, tuple) else item for item in value]
        return from_json({"sentences": sentences}, **options)
    if spaced := next((word for word in value if len(word.split()) > 1), None):
        raise CorefError(
            f"{spaced[:40]!r} is not one word. For many texts, use pipe(). "
            "For words that hold spaces, give a list of sentences"
        )
    return from_json({"sentences": sentences_of_words(value, options["language"])}, **options)
