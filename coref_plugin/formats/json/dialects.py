"""The JSON lines of other coreference tools, put into the keys of our `jsonl`."""

import re
from collections.abc import Mapping
from itertools import groupby
from typing import Any

from pydantic import BaseModel, Field

from coref_plugin._util.change_counts import Changes
from coref_plugin._util.validation import Identifier, Text, Whole, Words, validated
from coref_plugin.errors import CorefError
from coref_plugin.formats.columns.conll import UNKNOWN, part_id
from coref_plugin.formats.json import word_pieces

Fields = dict[str, Any]

_PREDICTED = re.compile(
    r"(pred[a-z]*|sys[a-z]*|response|span)_?clusters|clusters_(pred[a-z]*|sys[a-z]*|token_offsets)"
)
_GOLD = re.compile(r"clusters|(gold|key|true)_?clusters|clusters_gold")
_SPANS = "a list of clusters, each a list of [start, end]"


class _WordLevel(BaseModel):
    document_id: Identifier | None = None
    part_id: Whole = 0
    cased_words: Words = Field(description="a list of words")
    sent_id: list[Whole] | None = Field(None, description="a sentence number for each word")
    speaker: list[Identifier | None] | None = Field(None, description="a name for each word")
    clusters: list[list[tuple[Whole, Whole]]] = Field([], description=_SPANS)


class _Quoted(BaseModel):
    text: Text | Words = Field(description="a string or a list of words")
    clusters: list[list[tuple[Whole | None, Whole | None] | None]] = Field([], description=_SPANS)
    clusters_strings: list[list[Text | Words]] = Field(description="the text of each mention")


def has_clusters(value: Any) -> bool:
    keys = [str(key).lower() for key in value] if isinstance(value, Mapping) else []
    return any(k == "char_clusters" or _GOLD.fullmatch(k) or _PREDICTED.fullmatch(k) for k in keys)


def translated(fields: Fields, predicted: bool, changes: Changes) -> Fields:
    fields = _with_one_clustering(fields, predicted, changes)
    if "cased_words" in fields:
        return _word_level(fields)
    if "clusters_strings" in fields and "text" in fields and "sentences" not in fields:
        return _quoted(fields, changes)
    if word_pieces.are_pieces(fields):
        fields = word_pieces.as_words(fields, changes)
    elif isinstance(tokens := fields.get("tokens"), list) and _needs_words(fields):
        nested = bool(tokens) and isinstance(tokens[0], list)
        fields["sentences" if nested else "document"] = fields.pop("tokens")
        _check_ends(fields.get("clusters"), changes)
    if "doc_key" in fields and isinstance(fields.get("speakers"), list):
        fields["speakers"] = _known(fields["speakers"])
    return fields


def _needs_words(fields: Fields) -> bool:
    has_words = "sentences" in fields or "document" in fields
    return not has_words and ("text" not in fields or bool(fields.get("clusters")))


def _with_one_clustering(fields: Fields, predicted: bool, changes: Changes) -> Fields:
    """Many tools write their prediction into a copy of the gold file."""
    keys = sorted(key for key, value in fields.items() if isinstance(value, list))
    gold, guessed = ([key for key in keys if kind.fullmatch(key)] for kind in (_GOLD, _PREDICTED))
    if not guessed and gold in ([], ["clusters"]):
        return fields
    own = "clusters"
    if "char_clusters" in keys and not {"sentences", "document", "tokens"} & fields.keys():
        gold = [own := "char_clusters"]
    if len(guessed) > 1 and (predicted or not gold):
        raise CorefError(f'"{guessed[0]}" and "{guessed[1]}" both hold a prediction; keep one')
    if len(gold) == 2 and gold[0] == "clusters" and not guessed:
        gold, guessed = gold[1:], gold[:1]
    chosen, *others = (
        guessed + gold if predicted or not any(map(fields.get, gold)) else gold + guessed
    )
    for other in filter(fields.get, others):
        changes[f'documents whose "{chosen}" were read, and not their "{other}"'] += 1
    rest = {key: value for key, value in fields.items() if key not in (chosen, *others)}
    if chosen != own:
        rest.pop("char_clusters", None)  # which is the other form of "clusters"
    return rest | {own: fields[chosen]}


def _word_level(fields: Fields) -> Fields:
    """wl-coref has a value for each word, and spans that exclude their end."""
    line = validated(_WordLevel, fields)
    words, numbers = line.cased_words, line.sent_id or [0] * len(line.cased_words)
    if len(numbers) != len(words):
        raise CorefError(f'"sent_id" has {len(numbers)} numbers, for {len(words)} "cased_words"')
    by_sentence = groupby(zip(numbers, words), key=lambda pair: pair[0])
    return _others(fields, _WordLevel) | {
        "doc_key": line.document_id and part_id(line.document_id, line.part_id),
        "sentences": [[word for _, word in pairs] for _, pairs in by_sentence],
        "speakers": _known(line.speaker or []),
        "clusters": _inclusive(line.clusters, len(words)),
    }


def _quoted(fields: Fields, changes: Changes) -> Fields:
    """fastcoref has slices of `text`, which is a string or a list of words, and quotes each."""
    line = validated(_Quoted, fields)
    text, clusters = line.text, []
    for number, cluster in enumerate(line.clusters):
        spans = [(s[0], s[1]) for s in cluster if s and s[0] is not None and s[1] is not None]
        changes["mentions with no offsets dropped"] += len(cluster) - len(spans)
        quotes = line.clusters_strings[number] if number < len(line.clusters_strings) else []
        for (start, end), quote in zip(spans, quotes if len(quotes) == len(spans) else []):
            if "".join("".join(text[start:end]).split()) != "".join("".join(quote).split()):
                said = f'"clusters_strings" has {str(quote)[:40]!r}'
                raise CorefError(f'{said} for [{start}, {end}], but "text" does not')
        clusters.append(spans)
    if isinstance(text, str):
        return _others(fields, _Quoted) | {"text": text, "char_clusters": clusters}
    return _others(fields, _Quoted) | {
        "document": text,
        "clusters": _inclusive(clusters, len(text)),
    }


def _others(fields: Fields, model: type[BaseModel]) -> Fields:
    return {key: value for key, value in fields.items() if key not in model.model_fields}


def _inclusive(clusters: list[list[tuple[int, int]]], words: int) -> list[list[tuple[int, int]]]:
    for start, end in (span for cluster in clusters for span in cluster):
        if not 0 <= start < end <= words:
            raise CorefError(f"the span [{start}, {end}] is not a slice of the {words} words")
    return [[(start, end - 1) for start, end in cluster] for cluster in clusters]


def _known(speakers: list[Any]) -> list[Any] | None:
    """CoNLL's marks for an unknown speaker are no names."""
    names = [
        [None if name in UNKNOWN else name for name in item]
        if isinstance(item, list)
        else None
        if item in UNKNOWN
        else item
        for item in speakers
    ]
    return names if any(any(item) if isinstance(item, list) else item for item in names) else None


def _check_ends(clusters: Any, changes: Changes) -> None:
    """Tools that call their words `tokens` differ on whether a span includes its end."""
    lists = [c for c in clusters if isinstance(c, list)] if isinstance(clusters, list) else []
    spans = [span for cluster in lists for span in cluster if isinstance(span, list)]
    if len(spans) > 1 and not any(span[:1] == span[1:] for span in spans):
        changes["documents with no mention of one word (spans must include their last word)"] += 1
