"""Documents, sentences and speakers in CoNLL-U, which CorefUD and Universal Anaphora share."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator

from coref_plugin import limits
from coref_plugin.document import Document, Span
from coref_plugin.formats.columns.cells import is_number, known_speakers
from coref_plugin.formats.columns.conll_rows import EMPTY_NODE, RANGE
from coref_plugin.formats.source import Source

TURN = ("turn", "turn_id", "turn id", "newturn", "newturn id", "newturn_id")
NEWDOC = ("newdoc", "newdoc id", "newdoc_id")


class Sentences(ABC):
    """Collects one document. A subclass reads the mentions."""

    def __init__(self, source: Source, name: str) -> None:
        self.source = source
        self.name = name
        self.genre: str | None = None
        self.sentences: list[list[str]] = []
        self.speakers: list[str] = []
        self._speaker = self._next_speaker = ""
        self._number = 0
        self._ended = True
        self._in_turn = False

    @abstractmethod
    def cells(self, text: str, line: int) -> list[str]:
        """Split a row into at least its id and its word."""

    @abstractmethod
    def annotate(self, cells: list[str], first: int, last: int, line: int) -> None:
        """Read a row's brackets. Mentions open at word `first`, and close at word `last`."""

    @abstractmethod
    def clusters(self) -> Iterable[list[Span]]:
        """The clusters, once all rows are read."""

    def blank(self) -> None:  # noqa: B027
        """Word ids say where sentences start, so a blank line means nothing by default."""

    def comment(self, key: str, value: str) -> None:
        if key in ("speaker", "speaker_id"):
            self._next_speaker = value
        elif key in TURN:
            # Its speaker is named once, and holds for each of its sentences.
            self._in_turn, self._speaker = True, ""
        elif key == "meta::genre":
            self.genre = value

    def end_sentence(self) -> None:
        self._ended = True

    def read(self, text: str, line: int) -> None:
        if not text:
            self.blank()
        elif text[0] == "#":
            self.comment(*key_and_value(text))
        else:
            self.row(text, line)

    def row(self, text: str, line: int) -> None:
        cells = self.cells(text, line)
        node, position = cells[0].strip(), len(self.speakers)
        if is_number(node):
            if self._ended or int(node) <= self._number:
                self.sentences.append([])
                self._speaker = self._next_speaker or (self._speaker if self._in_turn else "")
                self._next_speaker = ""
            self._number, self._ended = int(node), False
            self.sentences[-1].append(cells[1].strip(" "))
            self.speakers.append(self._speaker)
            self.annotate(cells, position, position, line)
        elif EMPTY_NODE.fullmatch(node):
            # No word: a mention that opens here starts on the next, and one that closes has ended.
            self.annotate(cells, position, position - 1, line)
        elif not RANGE.fullmatch(node):
            raise self.source.error(line, f"expected a word number first, not {node[:40]!r}")
        elif "Entity=" in text:
            raise self.source.error(line, "a mention must be on words, not on a multiword token")
        if len(self.speakers) > limits.WORDS:
            raise self.source.error(line, limits.TOO_MANY_WORDS)

    def document(self) -> Document:
        clusters = []
        for cluster in self.clusters():
            spoken = sorted(span for span in cluster if span[0] <= span[1])
            self.source.changes["zero mentions dropped"] += len(cluster) - len(spoken)
            if spoken:
                clusters.append(spoken)
        speakers = known_speakers(self.speakers)
        return Document(self.name, self.sentences, clusters, speakers, genre=self.genre)


def key_and_value(comment: str) -> tuple[str, str]:
    key, _, value = comment[1:].partition("=")
    return " ".join(key.lower().split()), value.strip()


def documents_of(source: Source, start: Callable[[Source, str], Sentences]) -> Iterator[Document]:
    for position, (name, lines) in enumerate(_blocks(source)):
        with source.one_document(None):
            name = name or (f"{source.name}_{position}" if position else source.name)
            current = start(source, name)
            for line, text in lines:
                current.read(text, line)
            yield current.document()


def _blocks(source: Source) -> Iterator[tuple[str | None, list[tuple[int, str]]]]:
    """The id that each document's `newdoc` gives, and its lines from the comments before that."""
    name: str | None = None
    lines: list[tuple[int, str]] = []
    has_rows, end = False, 0  # After `end` come only comments, which open the next sentence.
    for line, text in source.lines():
        text = text.strip(" \t")
        if text.startswith("#") and (found := key_and_value(text))[0] in NEWDOC:
            if name is not None or has_rows:
                end = end if has_rows else len(lines)
                yield name, lines[:end]
                lines, has_rows, end = lines[end:], False, 0
            name = found[1]
        lines.append((line, text))
        if not text.startswith("#") and (text or end == len(lines) - 1):
            has_rows, end = has_rows or bool(text), len(lines)
        if len(lines) > 5 * limits.WORDS:
            raise source.error(line, limits.TOO_MANY_WORDS)
    if name is not None or has_rows:
        yield name, lines
