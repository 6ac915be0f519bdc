"""Runs spaCy over given words and sentences, and hands the rules a plain dependency tree."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import TYPE_CHECKING

from coref_plugin.document import Document
from coref_plugin.errors import CorefError
from coref_plugin.text.treebank import unescaped

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

# The parser's memory grows with the text that it is given, so a book goes through in pieces.
PIECE_WORDS = 2000
# The full forms that spaCy's tokenizer, which we bypass, would have given the models.
CLITICS = {"n't": "not", "'m": "am", "'re": "are", "'ve": "have", "'ll": "will"}
NO_SPACE_BEFORE = {*",.;:!?)]”’%-", "'s", "'d", *CLITICS}
NO_SPACE_AFTER = {*"([“‘$-"}


@dataclass(slots=True, eq=False)
class Word:
    """A word with its Penn tag, its relation in spaCy's English scheme and its entity label."""

    index: int
    sentence: int
    text: str
    lower: str
    lemma: str
    tag: str
    dep: str
    entity: str
    first: int
    """Where the word's subtree starts."""
    last: int
    head: "Word | None" = field(default=None, repr=False)
    children: "list[Word]" = field(default_factory=list, repr=False)

    def child(self, *deps: str) -> "Word | None":
        return next((child for child in self.children if child.dep in deps), None)

    @property
    def is_punctuation(self) -> bool:
        return not any(map(str.isalnum, self.text))


@cache
def load_pipeline(name: str) -> "Language":
    import spacy

    try:
        pipeline = spacy.load(name)
    except OSError as error:
        raise CorefError(
            f"the rules need the spaCy pipeline {name!r}. "
            f"Install it with: python -m spacy download {name}"
        ) from error
    if pipeline.lang != "en" or not {"tagger", "parser"} <= set(pipeline.pipe_names):
        raise CorefError(f"{name!r} is not an English spaCy pipeline with a tagger and a parser")
    return pipeline


def parse(document: Document, pipeline: "Language") -> "Iterator[Doc]":
    """The parsed pieces of a document. The parser may neither split nor join what it is given."""
    from spacy.tokens import Doc

    for sentences in _pieces(document.sentences):
        words = [_as_trained(word) for sentence in sentences for word in sentence]
        starts = [place == 0 for sentence in sentences for place in range(len(sentence))]
        piece = Doc(pipeline.vocab, words, _spaces(words), sent_starts=list(starts))
        for token in piece:
            if token.lower_ in CLITICS:
                token.norm_ = CLITICS[token.lower_]
        yield pipeline(piece)


def tree(pieces: "Iterable[Doc]") -> list[Word]:
    words: list[Word] = []
    sentence = -1
    for piece in pieces:
        shift = len(words)
        for token in piece:
            sentence += bool(token.is_sent_start)
            words.append(
                Word(
                    index=shift + token.i,
                    sentence=sentence,
                    text=token.text,
                    lower=token.lower_,
                    lemma=token.lemma_.lower() or token.lower_,
                    tag=token.tag_,
                    dep=token.dep_,
                    entity=token.ent_type_,
                    first=shift + token.left_edge.i,
                    last=shift + token.right_edge.i,
                )
            )
        for token in piece:
            if token.head.i != token.i:
                word, head = words[shift + token.i], words[shift + token.head.i]
                word.head = head
                head.children.append(word)
    return words


def _pieces(sentences: list[list[str]]) -> Iterator[list[list[str]]]:
    piece: list[list[str]] = []
    size = 0
    for sentence in sentences:
        piece.append(sentence)
        size += len(sentence)
        if size >= PIECE_WORDS:
            yield piece
            piece, size = [], 0
    if size:
        yield piece


def _as_trained(word: str) -> str:
    if not word.strip():
        return "_"  # the parser would hang a blank on a word of another sentence
    return unescaped(word).replace("’", "'") if len(word) > 1 else word


def _spaces(words: list[str]) -> list[bool]:
    """spaCy's English models read spacing as a feature, so restore what print would have."""
    spaces = []
    quoting = False
    for word, following in zip(words, [*words[1:], ""]):
        quoting ^= word == '"'
        hugs_quote = quoting and '"' in (word, following)
        spaces.append(not (hugs_quote or word in NO_SPACE_AFTER or following in NO_SPACE_BEFORE))
    return spaces
