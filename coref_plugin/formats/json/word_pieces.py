"""The JSON lines of SpanBERT's coreference code and its heirs, whose spans count word pieces."""

from itertools import groupby
from typing import Any

from pydantic import BaseModel, Field

from coref_plugin._util.change_counts import Changes
from coref_plugin._util.validation import Identifier, Whole, Words, validated
from coref_plugin.errors import CorefError

_FRAMES = {"[CLS]": "[SEP]", "<s>": "</s>"}
_SPECIAL = {*_FRAMES, *_FRAMES.values(), "[PAD]", "<pad>"}
# Some tools write the speaker's name into the text, between these.
_NAME_MARKS = {"[SPEAKER_START]": "[SPEAKER_END]", "[unused19]": "[unused73]"}
_NUMBERS = "a number for each word piece"
# Byte-level BPE spells each byte as one character, and the unprintable ones from U+0100 on.
_PRINTABLE = [*range(0x21, 0x7F), *range(0xA1, 0xAD), *range(0xAE, 0x100)]
_BYTES = dict(enumerate((byte for byte in range(256) if byte not in _PRINTABLE), 0x100))


class _Segments(BaseModel):
    sentences: list[Words] = Field(description="a list of segments, each a list of word pieces")
    subtoken_map: list[Whole] | None = Field(None, description=_NUMBERS)
    sentence_map: list[Whole] | None = Field(None, description=_NUMBERS)
    tokens: Words | None = Field(None, description="a list of words")
    speakers: list[list[Identifier | None]] | None = Field(
        None, description="a name for each word piece, in lists shaped like the segments"
    )
    clusters: list[list[tuple[Whole, Whole]]] = Field(
        [], description="a list of clusters, each a list of [first word piece, last word piece]"
    )


def are_pieces(fields: dict[str, Any]) -> bool:
    match fields:
        case {"sentences": _, "subtoken_map": _}:
            return True
        case {"sentences": [[str(first), *_, last], *_]} if first in _FRAMES:
            return "document" not in fields and last == _FRAMES[first]
    return False


def as_words(fields: dict[str, Any], changes: Changes) -> dict[str, Any]:
    """The same line with words and sentences in place of pieces and segments."""
    line = validated(_Segments, fields)
    pieces = [piece for segment in line.sentences for piece in segment]
    speakers = [name for segment in line.speakers or [] for name in segment]
    for key, values in (
        ("subtoken_map", line.subtoken_map),
        ("sentence_map", line.sentence_map),
        ("speakers", speakers),
    ):
        if values and len(values) != len(pieces):
            raise CorefError(f'"{key}" has {len(values)} values, for {len(pieces)} word pieces')
    word_of = line.subtoken_map or _numbered_words(pieces)
    sentence_of = line.sentence_map or [n for n, each in enumerate(line.sentences) for _ in each]
    changes[
        "documents of word pieces with no sentence_map, read a segment a sentence"
    ] += not line.sentence_map
    groups = [list(group) for _, group in groupby(_of_the_text(pieces), key=word_of.__getitem__)]
    if line.tokens and all(0 <= word_of[group[0]] < len(line.tokens) for group in groups):
        words = [line.tokens[word_of[group[0]]] for group in groups]
    else:
        byte_level = any(piece.startswith("\u0120") for piece in pieces)
        words = [_joined([pieces[n] for n in group], byte_level) for group in groups]
    changes["documents joined from word pieces into words"] += 1
    position = {piece: number for number, group in enumerate(groups) for piece in group}
    for first, last in (span for cluster in line.clusters for span in cluster):
        if first not in position or last not in position:
            raise CorefError(f"the span [{first}, {last}] does not lie on word pieces of the text")
    by_sentence = groupby(zip(groups, words), key=lambda pair: sentence_of[pair[0][0]])
    return {key: value for key, value in fields.items() if key not in _Segments.model_fields} | {
        "sentences": [[word for _, word in pairs] for _, pairs in by_sentence],
        "speakers": [speakers[group[0]] for group in groups] if speakers else None,
        "clusters": [[(position[a], position[b]) for a, b in cluster] for cluster in line.clusters],
    }


def _of_the_text(pieces: list[str]) -> list[int]:
    kept, awaited = [], None
    for number, piece in enumerate(pieces):
        if awaited:
            awaited = None if piece == awaited else awaited
        elif not (awaited := _NAME_MARKS.get(piece)) and piece not in _SPECIAL:
            kept.append(number)
    return kept


def _numbered_words(pieces: list[str]) -> list[int]:
    """WordPiece marks the pieces that go on with a word, and the others those that start one."""
    marks_starts = any(piece.startswith(("\u2581", "\u0120")) for piece in pieces)
    numbers, word = [], 0
    for piece in pieces:
        word += (
            piece.startswith(("\u2581", "\u0120")) if marks_starts else not piece.startswith("##")
        )
        numbers.append(word)
    return numbers


def _joined(pieces: list[str], byte_level: bool) -> str:
    word = pieces[0] + "".join(piece.removeprefix("##") for piece in pieces[1:])
    if byte_level:
        word = word.translate(_BYTES).encode("latin-1", "replace").decode(errors="replace")
    return word.replace("\u2581", " ").strip(" ")
