"""From what a caller passes to a Document."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from coref_plugin.api.spans import checked_slice, checked_span
from coref_plugin.document import Document
from coref_plugin.errors import CorefError
from coref_plugin.formats.changes import Changes
from coref_plugin.formats.jsonl import from_json
from coref_plugin.formats.offsets import document_over
from coref_plugin.formats.tokenise import tokenise

Input = str | Sequence[str] | Sequence[Sequence[str]] | Mapping[str, Any] | Document
"""A text, words, sentences of words, a line of the `jsonl` format, or a Document."""

Mentions = Iterable[Sequence[int]]
"""Slices where the input has a text; first and last words where it has none."""


def to_document(
    value: Input, language: str, mentions: Mentions | None = None, id: str = ""
) -> Document:
    """With `mentions`, the document's clusters are those mentions, one each."""
    document = _document(value, language, id)
    if mentions is None:
        return document
    if document.text is None or document.offsets is None:
        length = sum(map(len, document.sentences))
        spans = sorted({checked_span(length, span) for span in mentions})
        return replace(document, clusters=[[span] for span in spans])
    slices = sorted({checked_slice(document.text, span) for span in mentions})
    offsets = iter(document.offsets)
    sentences = [[next(offsets) for _ in sentence] for sentence in document.sentences]
    marked = document_over(document.text, sentences, [[s] for s in slices], document.id, Changes())
    same_words = marked.offsets == document.offsets
    return replace(marked, genre=document.genre, speakers=document.speakers if same_words else None)


def _document(value: Input, language: str, id: str) -> Document:
    if isinstance(value, Document):
        return value
    if isinstance(value, str):
        return tokenise(value, id=id, language=language)
    if isinstance(value, Mapping):
        return from_json(value, id=id, language=language)
    if not isinstance(value, list | tuple):
        raise CorefError(
            f"expected a text, a list of words or a list of sentences, not {type(value).__name__}. "
            "For many documents, use pipe()"
        )
    if not all(isinstance(word, str) for word in value):
        sentences = [list(item) if isinstance(item, tuple) else item for item in value]
        return from_json({"sentences": sentences}, id=id)
    if spaced := next((word for word in value if len(word.split()) > 1), None):
        raise CorefError(
            f"{spaced[:40]!r} is not one word. For many texts, use pipe(). "
            "For words that hold spaces, give a list of sentences"
        )
    return from_json({"sentences": split_sentences(value)}, id=id)


def split_sentences(words: Sequence[str]) -> list[list[str]]:
    from spacy.pipeline import Sentencizer
    from spacy.tokens import Doc
    from spacy.vocab import Vocab

    plain = [word.encode(errors="replace").decode() or " " for word in words]  # as spaCy needs
    tokens = Sentencizer()(Doc(Vocab(), words=plain))
    return [list(words[sentence.start : sentence.end]) for sentence in tokens.sents]
