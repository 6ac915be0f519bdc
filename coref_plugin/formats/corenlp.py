"""Stanford CoreNLP's `-outputFormat json`, with the chains of its `dcoref` or `coref` annotator.

One document a file. A mention's `sentNum` and `startIndex` count from 1, and its `endIndex` is
one past its last token.
"""

from collections.abc import Iterator
from itertools import accumulate
from typing import Any

from coref_plugin.document import Document, Span
from coref_plugin.errors import CorefError
from coref_plugin.formats import values
from coref_plugin.formats.source import Source

PATTERNS = ("*.json",)
PLACE = ("sentNum", "startIndex", "endIndex")


def parse(source: Source) -> Iterator[Document]:
    found = list(source.json_values())
    for position, (line, value) in enumerate(found):
        name = source.name if len(found) == 1 else f"{source.name}_{position}"
        with source.at(line if len(found) > 1 else None):
            document = _document(value, name)
        yield document


def _document(value: Any, name: str) -> Document:
    if not isinstance(value, dict) or "sentences" not in value:
        raise CorefError('this is not CoreNLP\'s JSON output: it has no "sentences"')
    if "corefs" not in value:
        raise CorefError('there is no "corefs": run CoreNLP with the dcoref or coref annotator')
    sentences = [
        [_word(token) for token in _objects(sentence.get("tokens"), "tokens")]
        for sentence in _objects(value["sentences"], "sentences")
    ]
    if not isinstance(value["corefs"], dict):
        raise values.unexpected(value["corefs"], "corefs", "an object with a list for each chain")
    starts = list(accumulate(map(len, sentences), initial=0))
    clusters = [
        sorted(_span(mention, starts, chain) for mention in _objects(mentions, f"corefs.{chain}"))
        for chain, mentions in value["corefs"].items()
    ]
    name = values.identifier(value.get("docId") or name, "docId")
    return Document(name, list(filter(None, sentences)), sorted(filter(None, clusters)))


def _objects(value: Any, key: str) -> list[dict[str, Any]]:
    if not isinstance(value, list) or not all(isinstance(item, dict) for item in value):
        raise values.unexpected(value, key, "a list of objects")
    return value


def _word(token: dict[str, Any]) -> str:
    """`word` may be respelt in the Penn style, such as -LRB- for a bracket."""
    return values.string(token.get("originalText") or token.get("word"), "word")


def _span(mention: dict[str, Any], starts: list[int], chain: str) -> Span:
    for key in PLACE:
        if type(mention.get(key)) is not int:
            raise values.unexpected(mention.get(key), f"corefs.{chain}.{key}", "a whole number")
    sentence, start, end = (mention[key] for key in PLACE)
    if not (
        1 <= sentence < len(starts)
        and 1 <= start < end <= starts[sentence] - starts[sentence - 1] + 1
    ):
        raise CorefError(
            f"chain {chain} has a mention outside the text: "
            f"sentNum {sentence}, startIndex {start}, endIndex {end}"
        )
    return starts[sentence - 1] + start - 1, starts[sentence - 1] + end - 2
