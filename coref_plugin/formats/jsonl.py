"""One JSON object a line: words with word spans, or text with character spans."""

import json
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, TextIO

from coref_plugin.document import Document
from coref_plugin.errors import CorefError
from coref_plugin.formats import values
from coref_plugin.formats.changes import Changes
from coref_plugin.formats.offsets import align, document_over
from coref_plugin.formats.source import Source
from coref_plugin.formats.tokenise import tokenise

PATTERNS = ("*.jsonl", "*.jsonlines", "*.ndjson", "*.json")
KEYS = {
    "id",
    "doc_key",
    "document",
    "sentences",
    "clusters",
    "text",
    "char_clusters",
    "speakers",
    "genre",
}


def parse(source: Source) -> Iterator[Document]:
    prefix = f"{source.name}_" if source.root else ""
    for position, (line, value) in enumerate(_values(source)):
        with source.at(line):
            document = from_json(
                value, id=f"{prefix}{position}", language=source.language, changes=source.changes
            )
        yield document


def dump(documents: Iterable[Document], file: TextIO, changes: Changes) -> None:
    for document in documents:
        file.write(json.dumps(to_json(document), ensure_ascii=False) + "\n")


def to_json(document: Document) -> dict[str, Any]:
    """Plain lists and strings, which `from_json` turns back into the same document."""
    value: dict[str, Any] = {
        "id": document.id,
        "document": document.words,
        "sentences": [list(sentence) for sentence in document.sentences],
        "clusters": [[list(span) for span in cluster] for cluster in document.clusters],
    }
    if (char_clusters := document.char_clusters) is not None:
        value["text"] = document.text
        value["char_clusters"] = [[list(span) for span in cluster] for cluster in char_clusters]
    if document.speakers is not None:
        value["speakers"] = list(document.speakers)
    if document.genre is not None:
        value["genre"] = document.genre
    return value


def from_json(
    value: Any, *, id: str = "", language: str = "en", changes: Changes | None = None
) -> Document:
    """Read one decoded line. `id` names a document that has none of its own.

    What had to be adjusted is added to `changes`, or else logged as a warning.
    """
    if not isinstance(value, Mapping):
        raise CorefError('expected a JSON object with "text" or "sentences"')
    counted = Changes() if changes is None else changes
    fields = {str(key).lower(): item for key, item in value.items() if item is not None}
    if "mention_clusters" in fields:
        raise CorefError('"mention_clusters" belongs to the preco format: use --from preco')
    if changes is not None:
        counted.update(
            f"values of the key {key[:40]!r} ignored" for key in fields if key not in KEYS
        )
    name = values.identifier(fields.get("id", fields.get("doc_key", id)), "id")
    document = _document(fields, name, language, counted)
    if "genre" in fields:
        document.genre = values.string(fields["genre"], "genre")
    for kind, lists in ("sentences", document.sentences), ("clusters", document.clusters):
        counted[f"empty {kind} dropped"] += lists.count([])
    document.sentences = [sentence for sentence in document.sentences if sentence]
    document.clusters = [cluster for cluster in document.clusters if cluster]
    if changes is None:
        counted.warn(name or "document")
    return document


def _values(source: Source) -> Iterator[tuple[int, Any]]:
    """Each line's value. A file that is one indented object, or one list, is taken too."""
    first = True
    for line, text in source.lines():
        if first and (text.strip() == "{" or text.lstrip().startswith("[")):
            yield from source.json_values()
            return
        if text.strip():
            first = False
            yield line, source.json(text, line)


def _document(fields: dict[str, Any], name: str, language: str, changes: Changes) -> Document:
    text, sentences = fields.get("text"), fields.get("sentences")
    words = fields.get("document")
    if isinstance(words, str):
        if text not in (None, words):
            raise CorefError('"document" and "text" differ; give one of them')
        text = words
    elif words is not None and sentences is None:
        sentences = [values.strings(words, "document", "a string or a list of words")]
    if text is None and sentences is None:
        raise CorefError('a document needs "text" (a string) or "sentences" (lists of words)')
    clusters = values.clusters(fields.get("clusters", []), "clusters", "first word", "last word")
    slices = values.clusters(fields.get("char_clusters", []), "char_clusters", "start", "end")
    if sentences is None:
        if clusters or fields.get("speakers"):
            raise CorefError(
                '"clusters" and "speakers" count words, so they need "sentences". '
                'With "text" alone, give "char_clusters"'
            )
        text = values.string(text, "text")
        return tokenise(text, id=name, language=language, char_clusters=slices, changes=changes)
    document = Document(name, values.sentences(sentences), clusters)
    _check_spans(document)
    if "speakers" in fields:
        document.speakers = _speakers(fields["speakers"], document.sentences)
    if text is not None:
        return _with_text(document, values.string(text, "text"), slices, fields, changes)
    if slices:
        raise CorefError('"char_clusters" counts characters, so it needs "text"')
    return document


def _with_text(
    document: Document, text: str, slices: list[Any], fields: dict[str, Any], changes: Changes
) -> Document:
    sentences = align(text, document.sentences)
    document.text, document.offsets = text, [word for sentence in sentences for word in sentence]
    if "char_clusters" not in fields:
        return document
    if "clusters" in fields:
        if sorted(map(sorted, slices)) != sorted(map(sorted, document.char_clusters or [])):
            raise CorefError(
                '"clusters" and "char_clusters" disagree; remove the one that is out of date'
            )
        return document
    resolved = document_over(text, sentences, slices, document.id, changes)
    if document.speakers is not None:
        # A word that was split hands its speaker on to its later pieces.
        speaker_at = dict(zip((start for start, _ in document.offsets), document.speakers))
        speaker = ""
        resolved.speakers = [
            speaker := speaker_at.get(start, speaker) for start, _ in resolved.offsets or []
        ]
    return resolved


def _check_spans(document: Document) -> None:
    count = sum(map(len, document.sentences))
    for cluster in document.clusters:
        for first, last in cluster:
            if not 0 <= first <= last < count:
                raise CorefError(
                    f"the span [{first}, {last}] is not within the document's {count} words "
                    "(spans count from 0 through the document, and include their last word)"
                )


def _speakers(value: Any, sentences: list[list[str]]) -> list[str]:
    expected = "a name for each word, a name for each sentence, or lists shaped like the sentences"
    names = values.sequence(value, "speakers", expected)
    lengths = [len(sentence) for sentence in sentences]
    if names and all(isinstance(name, list) for name in names):
        if [len(name) for name in names] != lengths:
            raise values.unexpected(value, "speakers", expected)
        names = [name for sentence in names for name in sentence]
    elif len(names) == len(sentences) != sum(lengths):
        names = [name for name, length in zip(names, lengths) for _ in range(length)]
    if len(names) != sum(lengths):
        raise values.unexpected(value, "speakers", expected)
    return ["" if name is None else values.identifier(name, "speakers") for name in names]
