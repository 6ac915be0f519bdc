"""PreCo: JSON lines with sentence-relative spans. Its published dev set serves as test."""

from collections.abc import Iterator
from functools import partial
from itertools import accumulate, islice
from pathlib import Path
from typing import Any

from pydantic import BaseModel, Field

from coref_plugin._util.change_counts import Changes
from coref_plugin._util.validation import Identifier, Whole, Words, validated
from coref_plugin.document import Document
from coref_plugin.errors import CorefError
from coref_plugin.formats.corpora.empty_tokens import drop_words
from coref_plugin.formats.files import find
from coref_plugin.formats.request import Request, named_split
from coref_plugin.formats.source import Source

PATTERNS = ("*.jsonl", "*.json")
HELD_OUT = 500


class _Line(BaseModel):
    id: Identifier | None = None
    sentences: list[Words] = Field(description="a list of lists of words")
    mention_clusters: list[list[tuple[Whole, Whole, Whole]]] = Field(
        description="a list of clusters, each a list of [sentence, begin, end]"
    )


def documents(request: Request) -> Iterator[Document]:
    request.check_fold(1)
    files = find(request.path, PATTERNS)
    # Some tools want the suffix .json, so a folder may hold the same file under both names.
    files = list({file.with_suffix(""): file for file in files}.values())
    if request.split is None:
        return request.each(files, _parse)
    wanted = "dev" if request.split == "test" else "train"
    unnamed = None if request.path.is_dir() else "train"
    files = [file for file in files if (named_split(Path(file.name)) or unnamed) == wanted]
    if len(files) != 1:
        raise request.error(
            f"#{request.split} needs one {wanted}.jsonl, but there are {len(files)}"
        )
    return request.each(files, partial(_parse, split=request.split))


def _parse(source: Source, split: str | None = None) -> Iterator[Document]:
    start, stop = 0, None
    if split in ("train", "dev"):
        total = sum(1 for _ in _lines(source))
        held_out = HELD_OUT
        if total <= HELD_OUT:
            held_out = -(-total // 5)
            source.changes[f"documents held out as dev, as there are not over {HELD_OUT}"] = (
                held_out
            )
        start, stop = (0, total - held_out) if split == "train" else (total - held_out, None)
    for position, (line, text) in islice(enumerate(_lines(source)), start, stop):
        with source.one_document(line):
            yield _document(source.json(text, line), f"{source.name}_{position}", source.changes)


def _lines(source: Source) -> Iterator[tuple[int, str]]:
    return ((line, text) for line, text in source.lines() if text.strip())


def _document(value: Any, name: str, changes: Changes) -> Document:
    line = validated(_Line, value)
    sentences = line.sentences
    starts = list(accumulate(map(len, sentences), initial=0))
    clusters = []
    for cluster in line.mention_clusters:
        spans = []
        for sentence, begin, end in cluster:
            if not (
                0 <= sentence < len(sentences) and 0 <= begin < end <= len(sentences[sentence])
            ):
                raise CorefError(
                    f"the mention [{sentence}, {begin}, {end}] is not within a sentence"
                )
            spans.append((starts[sentence] + begin, starts[sentence] + end - 1))
        clusters.append(spans)
    document = Document(line.id or name, sentences, clusters)
    return drop_words(
        document, lambda word: not word.strip(), "paragraph breaks and blank words", changes
    )
