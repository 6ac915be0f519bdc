"""One JSON object a line: words with word spans, or text with character spans."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, TextIO

from more_itertools import peekable
from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from coref_plugin._util.change_counts import Changes
from coref_plugin._util.validation import Identifier, Text, Whole, Words, validated
from coref_plugin.document import Document
from coref_plugin.errors import CorefError
from coref_plugin.formats.json import dialects
from coref_plugin.formats.source import Source
from coref_plugin.limits import check_unicode
from coref_plugin.text.chat import from_messages
from coref_plugin.text.offsets import align, checked_offsets, is_aligned, with_mentions
from coref_plugin.text.tokenise import tokenise

PATTERNS = ("*.jsonl", "*.jsonlines", "*.ndjson", "*.json")
# A file that is one indented object, or one list of them, is taken too.
WHOLE_FILE = re.compile(r"\{$|\[\s*(\{|\]|$)")
_CLUSTERS = "a list of clusters, each a list of "
# Beside a text alone, keys of these names are the user's own.
_FOR_WORDS = ("offsets", "addressees", "speaker_labels", "entity_types", "quotations")
_SPEAKERS = "a name for each word, a name for each sentence, or lists shaped like the sentences"
_QUOTATIONS = TypeAdapter(list[tuple[Whole, Whole, tuple[Whole, Whole] | None]])


class _Line(BaseModel):
    id: Identifier | None = None
    doc_key: Identifier | None = None
    text: Text | None = Field(None, description="a string")
    document: Text | Words | None = Field(None, description="a string or a list of words")
    sentences: list[Words] | None = Field(None, description="a list of lists of words")
    clusters: list[list[tuple[Whole, Whole]]] | None = Field(
        None, description=_CLUSTERS + "[first word, last word]"
    )
    char_clusters: list[list[tuple[Whole, Whole]]] | None = Field(
        None, description=_CLUSTERS + "[start, end]"
    )
    speakers: list[Identifier | None] | list[list[Identifier | None]] | None = Field(
        None, description=_SPEAKERS
    )
    genre: Text | None = None
    offsets: list[tuple[Whole, Whole]] | None = Field(
        None, description="[start, end] for each word"
    )
    addressees: list[Identifier | None] | list[list[Identifier | None]] | None = Field(
        None, description=_SPEAKERS
    )
    speaker_labels: list[tuple[Whole, Whole, Text]] | None = Field(
        None, description="a list of [first word, last word, name]"
    )
    entity_types: list[tuple[Whole, Whole, Text]] | None = Field(
        None, description="a list of [first word, last word, type]"
    )
    quotations: Any = None
    messages: Any = None


def parse(source: Source) -> Iterator[Document]:
    prefix = f"{source.name}_" if source.root else ""
    source.annotated = False
    for position, line, value in values(source):
        with source.one_document(line):
            source.annotated = source.annotated or dialects.has_clusters(value)
            yield from_json(
                value,
                id=f"{prefix}{position}",
                language=source.language,
                changes=source.changes,
                predicted=source.predicted,
                find_speakers=source.find_speakers,
            )


def values(source: Source) -> Iterator[tuple[int, int, Any]]:
    """The position, the line and the decoded value of each record."""
    # Where bad lines are skipped, one that does not decode must not stop those after it.
    lines = source.lines("surrogateescape" if source.on_bad else "strict")
    filled = peekable((line, text) for line, text in lines if text.strip())
    whole = filled and WHOLE_FILE.match(filled.peek()[1].strip())
    for position, (line, item) in enumerate(source.json_values() if whole else filled):
        with source.one_document(line):
            yield position, line, item if whole else source.json(check_unicode(item), line)


def is_own(start: str) -> bool:
    """Whether the first object in the start of a file has our keys, and not another format's."""
    try:
        first = json.JSONDecoder().raw_decode(start.lstrip("[ \t\n"))[0]
    except (ValueError, RecursionError):
        return False
    if not isinstance(first, dict) or "mention_clusters" in first:
        return False
    match first:
        case _ if dialects.has_clusters(first):
            return True
        case {"annotation_id": _} | {"corefs": _} | {"sentences": [dict(), *_]}:
            return False
        case {"text": str()} | {"sentences": list()}:
            return True
    return False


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
        if not is_aligned(document):
            value["offsets"] = [list(word) for word in document.offsets or []]
    if document.speakers is not None:
        value["speakers"] = list(document.speakers)
    if document.addressees is not None:
        value["addressees"] = list(document.addressees)
    for key in "speaker_labels", "entity_types":
        if (labels := getattr(document, key)) is not None:
            value[key] = list(map(list, labels))
    if document.quotations is not None:
        value["quotations"] = [[a, b, who and list(who)] for a, b, who in document.quotations]
    if document.genre is not None:
        value["genre"] = document.genre
    return value


def from_json(
    value: Any,
    *,
    id: str = "",
    language: str = "en",
    changes: Changes | None = None,
    predicted: bool = False,
    find_speakers: bool = True,
) -> Document:
    """Read one decoded line. `id` names a document that has none of its own.

    With `predicted`, a tool's predicted clusters are read in place of the gold ones beside them.
    What had to be adjusted is added to `changes`, or else logged as a warning.
    """
    if not isinstance(value, Mapping):
        raise CorefError('expected a JSON object with "text" or "sentences"')
    counted = Changes() if changes is None else changes
    fields = {str(key).lower(): item for key, item in value.items() if item is not None}
    if "mention_clusters" in fields:
        raise CorefError('"mention_clusters" belongs to the preco format: use --from preco')
    fields = dialects.translated(fields, predicted, counted)
    has_words = "sentences" in fields or isinstance(fields.get("document"), list)
    known = _Line.model_fields.keys() - (() if has_words else _FOR_WORDS)
    if changes is not None:
        unknown = (key for key in fields if key not in known)
        counted.update(f"values of the key {key[:40]!r} ignored" for key in unknown)
    line = validated(_Line, {key: item for key, item in fields.items() if key in known})
    name = next(name for name in (line.id, line.doc_key, id) if name is not None)
    document = _document(line, name, language, find_speakers, counted)
    document.genre = line.genre
    for kind, lists in ("sentences", document.sentences), ("clusters", document.clusters):
        counted[f"empty {kind} dropped"] += lists.count([])
    document.sentences = [sentence for sentence in document.sentences if sentence]
    document.clusters = [cluster for cluster in document.clusters if cluster]
    if changes is None:
        counted.warn(name or "document")
    return document


def _document(
    line: _Line, name: str, language: str, find_speakers: bool, changes: Changes
) -> Document:
    text, sentences = line.text, line.sentences
    if isinstance(line.document, str):
        if text not in (None, line.document):
            raise CorefError('"document" and "text" differ; give one of them')
        text = line.document
    elif line.document is not None and sentences is None:
        sentences = [line.document]
    raw: dict[str, Any] = {"id": name, "language": language, "find_speakers": find_speakers}
    if line.messages is not None:
        if text is None and sentences is None and isinstance(line.messages, list):
            if line.clusters or line.char_clusters:
                raise CorefError('"messages" cannot have clusters; give them with a "text"')
            return from_messages(line.messages, changes=changes, **raw)
        changes["values of the key 'messages' ignored"] += 1
    if sentences is None:
        if text is None:
            raise CorefError('a document needs "text" (a string) or "sentences" (lists of words)')
        if line.clusters or line.speakers:
            raise CorefError(
                '"clusters" and "speakers" count words, so they need "sentences". '
                'With "text" alone, give "char_clusters"'
            )
        return tokenise(text, char_clusters=line.char_clusters, changes=changes, **raw)
    document = Document(name, sentences, line.clusters or [])
    document.speaker_labels, document.entity_types = line.speaker_labels, line.entity_types
    try:
        document.quotations = line.quotations and _QUOTATIONS.validate_python(line.quotations)
    except ValidationError:  # in any other shape, the key is the user's own
        changes["values of the key 'quotations' ignored"] += 1
    _check_spans(document)
    if line.addressees is not None:
        document.addressees = _speakers(line.addressees, sentences, "addressees")
    if line.speakers is not None:
        document.speakers = _speakers(line.speakers, sentences, "speakers")
    if text is not None:
        return _with_text(document, text, line, changes)
    if line.char_clusters:
        raise CorefError('"char_clusters" counts characters, so it needs "text"')
    return document


def _with_text(document: Document, text: str, line: _Line, changes: Changes) -> Document:
    document.text = text
    if line.offsets is None:
        document.offsets = [word for each in align(text, document.sentences) for word in each]
    else:
        document.offsets = checked_offsets(text, line.offsets, len(document.words))
    if line.char_clusters is None:
        return document
    if line.clusters is None:
        return with_mentions(document, line.char_clusters, changes)
    if sorted(map(sorted, line.char_clusters)) != sorted(map(sorted, document.char_clusters or [])):
        raise CorefError(
            '"clusters" and "char_clusters" disagree; remove the one that is out of date'
        )
    return document


def _check_spans(document: Document) -> None:
    count = sum(map(len, document.sentences))
    for cluster in *document.clusters, [label[:2] for label in document.speaker_labels or []]:
        for first, last in cluster:
            if not 0 <= first <= last < count:
                raise CorefError(
                    f"the span [{first}, {last}] is not within the document's {count} words "
                    "(spans count from 0 through the document, and include their last word)"
                )


def _speakers(names: list[Any], sentences: list[list[str]], key: str) -> list[str]:
    lengths = [len(sentence) for sentence in sentences]
    if names and isinstance(names[0], list):
        fits = list(map(len, names)) == lengths
        names = [name for sentence in names for name in sentence]
    else:
        if len(names) == len(sentences) != sum(lengths):
            names = [name for name, length in zip(names, lengths) for _ in range(length)]
        fits = len(names) == sum(lengths)
    if not fits:
        raise CorefError(f'"{key}" must be {_SPEAKERS}; found {len(names)} names')
    return [name or "" for name in names]
