"""Stanford CoreNLP's `-outputFormat json`, with the chains of its `dcoref` or `coref` annotator.

One document a file. A mention's `sentNum` and `startIndex` count from 1, and its `endIndex` is
one past its last token.
"""

from collections.abc import Iterator
from itertools import accumulate
from typing import Any

from pydantic import AliasChoices, BaseModel, Field

from coref_plugin._util.validation import Identifier, Text, Whole, validated
from coref_plugin.document import Document, Span
from coref_plugin.errors import CorefError
from coref_plugin.formats.source import Source

PATTERNS = ("*.json",)


class _Token(BaseModel):
    # `word` may be respelt in the Penn style, such as -LRB- for a bracket.
    originalText: Text = ""
    word: Text = Field(validation_alias=AliasChoices("word", "originalText"))


class _Sentence(BaseModel):
    tokens: list[_Token]


class _ChainMention(BaseModel):
    sentNum: Whole
    startIndex: Whole
    endIndex: Whole


class _Output(BaseModel):
    docId: Identifier | None = None
    sentences: list[_Sentence]
    corefs: dict[str, list[_ChainMention]]


def parse(source: Source) -> Iterator[Document]:
    found = list(source.json_values())
    for position, (line, value) in enumerate(found):
        name = source.name if len(found) == 1 else f"{source.name}_{position}"
        with source.one_document(line if len(found) > 1 else None):
            yield _document(value, name)


def _document(value: Any, name: str) -> Document:
    if not isinstance(value, dict) or "sentences" not in value:
        raise CorefError('this is not CoreNLP\'s JSON output: it has no "sentences"')
    if "corefs" not in value:
        raise CorefError('there is no "corefs": run CoreNLP with the dcoref or coref annotator')
    output = validated(_Output, value)
    sentences = [[t.originalText or t.word for t in each.tokens] for each in output.sentences]
    starts = list(accumulate(map(len, sentences), initial=0))
    clusters = [
        sorted(_span(mention, starts, chain) for mention in mentions)
        for chain, mentions in output.corefs.items()
    ]
    return Document(
        output.docId or name, list(filter(None, sentences)), sorted(filter(None, clusters))
    )


def _span(mention: _ChainMention, starts: list[int], chain: str) -> Span:
    sentence, start, end = mention.sentNum, mention.startIndex, mention.endIndex
    if not (
        1 <= sentence < len(starts)
        and 1 <= start < end <= starts[sentence] - starts[sentence - 1] + 1
    ):
        raise CorefError(
            f"chain {chain} has a mention outside the text: "
            f"sentNum {sentence}, startIndex {start}, endIndex {end}"
        )
    return starts[sentence - 1] + start - 1, starts[sentence - 1] + end - 2
