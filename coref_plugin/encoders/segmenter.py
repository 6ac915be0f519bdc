"""Words to subword tokens, in segments that fit an encoder."""

import logging
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from tokenizers import Tokenizer

from coref_plugin.text.treebank import unescaped

logger = logging.getLogger(__name__)

# A word keeps its place however long it is, but the encoder sees only its beginning.
MAX_WORD_CHARACTERS = 200
MAX_WORD_SUBWORDS = 32

# Byte-level vocabularies tell "," from " ,", and were trained on naturally spaced text.
_LEANS_LEFT = re.compile(r"[.,;:!?%)\]}”’]+|['’](?:s|m|d|re|ve|ll)|n['’]t", re.IGNORECASE)
_LEANS_RIGHT = frozenset("([{“‘")


@dataclass(slots=True)
class Segment:
    """A run of words that is encoded in one pass."""

    words: list[str] = field(default_factory=list)
    sentence_lengths: list[int] = field(default_factory=list)
    subwords: list[int] = field(default_factory=list)
    """Ids, without the encoder's special tokens."""
    subword_counts: list[int] = field(default_factory=list)
    """How many subwords each word has: at least one."""

    def extend(self, other: "Segment") -> None:
        self.words += other.words
        self.sentence_lengths += other.sentence_lengths
        self.subwords += other.subwords
        self.subword_counts += other.subword_counts


class Segmenter:
    """Packs whole sentences into segments of at most `length` subwords, special tokens included.

    With `unescape`, a word such as "-LRB-" is read as the mark that it stands for.
    """

    def __init__(self, tokenizer_json: str, unknown_id: int, length: int, unescape: bool) -> None:
        self.unescape = unescape
        self._backend = Tokenizer.from_str(tokenizer_json)
        self._backend.no_padding()
        self._backend.no_truncation()
        self._backend.encode_special_tokens = True  # "[SEP]" in a user's text is only a word
        probe = self._backend.encode("a")
        plain = [i for i, special in enumerate(probe.special_tokens_mask) if not special]
        self.prefix: list[int] = probe.ids[: plain[0]]
        self.suffix: list[int] = probe.ids[plain[-1] + 1 :]
        self.length = length
        self._room = length - len(self.prefix) - len(self.suffix)
        self._unknown = [unknown_id]
        self._subwords = lru_cache(maxsize=2**15)(self._tokenise)
        self._check_case()

    @classmethod
    def of(cls, tokenizer: Any, length: int, unescape: bool = False) -> "Segmenter":
        """For one of transformers' fast tokenizers."""
        return cls(
            tokenizer.backend_tokenizer.to_str(), tokenizer.unk_token_id or 0, length, unescape
        )

    def __call__(self, sentences: Iterable[list[str]]) -> Iterator[Segment]:
        """Tokenise as segments are asked for. Only a sentence that fits in none is cut."""
        segment = Segment()
        for sentence in sentences:
            for part in self._parts(sentence):
                if len(segment.subwords) + len(part.subwords) > self._room:
                    yield segment
                    segment = Segment()
                part.sentence_lengths.append(len(part.words))
                segment.extend(part)
        if segment.words:
            yield segment

    def _check_case(self) -> None:
        """A WordPiece tokenizer that has no config of its own may not suit its vocabulary."""
        upper, lower = self._tokenise("The"), self._tokenise("the")
        if upper == lower and self._backend.token_to_id("The") is not None:
            fault, mend = "lower-cases its input, though its vocabulary is cased", "false"
        elif upper == self._unknown != lower:
            fault, mend = "keeps capitals, though its vocabulary has none", "true"
        else:
            return
        logger.warning(
            "The encoder's tokenizer %s. For training, set model.encoder.tokenizer_options to "
            "{do_lower_case: %s}.",
            fault,
            mend,
        )

    def _parts(self, sentence: list[str]) -> Iterator[Segment]:
        part = Segment()
        previous = ""
        for word in map(unescaped, sentence) if self.unescape else sentence:
            joined = previous in _LEANS_RIGHT or _LEANS_LEFT.fullmatch(word)
            subwords = self._subwords(("" if joined else " ") + word[:MAX_WORD_CHARACTERS])
            if len(part.subwords) + len(subwords) > self._room:
                yield part
                part = Segment()
            part.words.append(word)
            part.subwords += subwords
            part.subword_counts.append(len(subwords))
            previous = word
        if part.words:
            yield part

    def _tokenise(self, word: str) -> list[int]:
        readable = word.encode("utf-8", "replace").decode()  # a lone surrogate is not UTF-8
        subwords = self._backend.encode(readable, add_special_tokens=False).ids
        return subwords[: min(MAX_WORD_SUBWORDS, self._room)] or self._unknown
