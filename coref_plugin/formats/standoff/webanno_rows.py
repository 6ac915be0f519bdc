"""The header and rows of WebAnno TSV 3, and the text that they add up to."""

import re
from dataclasses import dataclass, field

from coref_plugin import limits
from coref_plugin.document import CharSpan
from coref_plugin.formats.columns.cells import BLANKS
from coref_plugin.formats.source import Source
from coref_plugin.formats.standoff.quotes import from_utf16

LAYER = re.compile(r"#T_(SP|CH|RL)=(.*)")
UNIT = re.compile(r"(\d+)-\d+(\.\d+)?")
OFFSETS = re.compile(r"(\d{1,12})-(\d{1,12})")
ESCAPES = {"t": "\t", "n": "\n", "r": "\r", "f": "\f", "b": "\b"}


@dataclass
class Layer:
    kind: str
    name: str
    features: list[str]
    columns: slice


@dataclass(slots=True)
class Unit:
    """A token, or a part of one."""

    line: int
    id: str
    span: CharSpan
    cells: list[str]


@dataclass
class Table:
    source: Source
    layers: list[Layer] = field(default_factory=list)
    units: list[Unit] = field(default_factory=list)
    sentences: list[list[CharSpan]] = field(default_factory=list)
    pieces: list[str] = field(default_factory=list)
    _heading: list[str] = field(default_factory=list)
    _sentence = _sentence_text = _word = ""
    _cursor = _length = 0
    _offsets = (0, 0)  # Of the last token, in the file's UTF-16 units.

    def read(self) -> None:
        lines = ((line, text.lstrip(" \t")) for line, text in self.source.lines() if text.strip())
        line, text = next(lines, (1, ""))
        if not text.upper().startswith("#FORMAT=WEBANNO TSV 3"):
            raise self.source.error(
                line, "expected #FORMAT=WebAnno TSV 3; export as WebAnno TSV v3.3"
            )
        for line, text in lines:
            if layer := LAYER.match(text):
                if self.units:
                    raise self.source.error(line, "layers must be declared before the first token")
                name, *features = layer[2].strip().split("|")
                features = features or [""]
                columns = slice(self._width, self._width + len(features))
                self.layers.append(Layer(layer[1], name, features, columns))
            elif text.startswith("#Text="):
                self._heading.append(unescape(text.removeprefix("#Text=")))
            elif not text.startswith("#"):
                self._row(text.rstrip(" \t"), line)

    @property
    def _width(self) -> int:
        return self.layers[-1].columns.stop if self.layers else 3

    def _row(self, text: str, line: int) -> None:
        cells = text.split("\t") if "\t" in text else BLANKS.split(text)
        if len(cells) != self._width:
            cause = f"the header declares {self._width} columns, but this row has {len(cells)}"
            raise self.source.error(line, cause)
        unit, offsets = UNIT.fullmatch(cells[0].strip()), OFFSETS.fullmatch(cells[1].strip())
        if not unit or not offsets or int(offsets[1]) > int(offsets[2]):
            raise self.source.error(
                line, "expected a token's number and offsets, such as 1-2 and 4-8"
            )
        begin, end = int(offsets[1]), int(offsets[2])
        if unit[2]:
            span = self._part(begin, end, line)
        else:
            span = self._token(unit[1], begin, end, cells[2].strip(" "), line)
        self.units.append(Unit(line, unit[0], span, cells))

    def _token(self, sentence: str, begin: int, end: int, word: str, line: int) -> CharSpan:
        gap = begin - self._offsets[1]
        if gap < 0:
            raise self.source.error(line, "this token starts before the last one ends")
        if end > limits.CHARACTERS:
            raise self.source.error(
                line, f"the text is over the limit of {limits.CHARACTERS:,} characters"
            )
        if len(word.encode("utf-16-le")) != 2 * (end - begin):
            word = unescape(word)  # Older versions escape the token too.
        if sentence != self._sentence:
            self.sentences.append([])
            self._sentence, self._sentence_text, self._cursor = (
                sentence,
                "\n".join(self._heading),
                0,
            )
            self._heading = []
        # The format keeps what lies between tokens, but not what lies between sentences.
        between = " " * gap
        skip = gap if self.sentences[-1] else 0
        fits = bool(word) and self._sentence_text.startswith(word, self._cursor + skip)
        if skip and fits:
            between = self._sentence_text[self._cursor : self._cursor + skip]
        elif self._sentence_text and not (word and word in self._sentence_text):
            self.source.changes["tokens read that their #Text line does not have"] += 1
        self._cursor += skip + len(word)
        self.pieces += between, word
        span = self._length + gap, self._length + gap + len(word)
        self._word, self._offsets, self._length = word, (begin, end), span[1]
        self.sentences[-1].append(span)
        return span

    def _part(self, begin: int, end: int, line: int) -> CharSpan:
        first, last = self._offsets
        if not self.units or begin < first or end > last:
            raise self.source.error(line, "this sub-token is not within the token before it")
        start, convert = self._length - len(self._word), from_utf16(self._word)
        return start + convert(begin - first), min(start + convert(end - first), self._length)


def unescape(text: str) -> str:
    return re.sub(r"\\(.)", lambda found: ESCAPES.get(found[1], found[1]), text)
