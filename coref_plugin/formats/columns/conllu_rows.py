"""Documents, sentences and speakers in CoNLL-U, which CorefUD and Universal Anaphora share."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator

from coref_plugin import limits
from coref_plugin.document import Document, Span
from coref_plugin.formats.columns.cells import is_number, known_speakers
from coref_plugin.formats.source import Source

MULTIWORD = re.compile(r"\d+-\d+")
EMPTY_NODE = re.compile(r"\d+\.\d+")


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
        if key == "speaker":
            self._next_speaker = value
        elif key == "meta::genre":
            self.genre = value

    def end_sentence(self) -> None:
        self._ended = True

    def row(self, text: str, line: int) -> None:
        cells = self.cells(text, line)
        node, position = cells[0].strip(), len(self.speakers)
        if is_number(node):
            if self._ended or int(node) <= self._number:
                self.sentences.append([])
                self._speaker, self._next_speaker = self._next_speaker, ""
            self._number, self._ended = int(node), False
            self.sentences[-1].append(cells[1].strip(" "))
            self.speakers.append(self._speaker)
            self.annotate(cells, position, position, line)
        elif EMPTY_NODE.fullmatch(node):
            # No word: a mention that opens here starts on the next, and one that closes has ended.
            self.annotate(cells, position, position - 1, line)
        elif not MULTIWORD.fullmatch(node):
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


def documents_of(source: Source, start: Callable[[Source, str], Sentences]) -> Iterator[Document]:
    current = start(source, source.name)
    count = 0
    for line, text in source.lines():
        text = text.strip(" \t")
        if not text:
            current.blank()
        elif text[0] != "#":
            current.row(text, line)
        else:
            key, _, value = text[1:].partition("=")
            key, value = " ".join(key.lower().split()), value.strip(" \t")
            if key in ("newdoc", "newdoc id"):
                if count or current.sentences:
                    yield current.document()
                current = start(
                    source, value or (f"{source.name}_{count}" if count else source.name)
                )
                count += 1
            else:
                current.comment(key, value)
    if count or current.sentences:
        yield current.document()
