"""The input as a run of entries, each of which may fail without stopping the others."""

import re
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from functools import partial
from importlib import import_module
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from types import ModuleType

from more_itertools import split_before

from coref_plugin import formats
from coref_plugin.document import Document
from coref_plugin.errors import CorefError, FormatError
from coref_plugin.formats import conll, jsonl, limits, text
from coref_plugin.formats.changes import Changes
from coref_plugin.formats.files import matches
from coref_plugin.formats.guess import guess
from coref_plugin.formats.request import Request, locate
from coref_plugin.formats.source import BOM, UNDECODED, Source

STDIN = "-"
Lines = list[tuple[int, str]]


@dataclass(frozen=True)
class Entry:
    """One document of the input, or one fault. Where it can be, it is parsed only on demand."""

    content: str
    """All that the prediction depends on."""
    size: int
    """Roughly its characters."""
    read: Callable[[], Iterable[Document]]
    """May raise CorefError."""


@dataclass
class _Excerpt(Source):
    """Some lines of a file, which a format takes for all of it."""

    chosen: Lines = field(default_factory=list)

    def lines(self) -> Iterator[tuple[int, str]]:
        for number, line in self.chosen:
            self._check(line, number, "line")
            yield number, line


@dataclass
class Corpus:
    paths: list[str]
    format: str | None = None
    encoding: str | None = None
    fold: int = 0
    language: str | None = None
    relations: tuple[str, ...] = ()
    output: Path | None = None
    """Never read, though it may lie in a folder of the input."""
    changes: Changes = field(default_factory=Changes)

    def entries(self) -> Iterator[Entry]:
        for path in self.paths:
            yield from _guarded(self._of_pipe(path) if is_pipe(path) else self._of_path(path))

    def _request(self, root: Path, split: str | None = None) -> Request:
        return Request(root, split, self.fold, self.encoding, self.language, self.relations)

    def _of_pipe(self, path: str) -> Iterator[Entry]:
        """A pipe is copied to a file first, as guessing its format would use it up."""
        with TemporaryDirectory() as folder:
            copy = Path(folder, "stdin")
            pipe = nullcontext(sys.stdin.buffer) if path == STDIN else open(path, "rb")
            with pipe as source, copy.open("wb") as file:
                shutil.copyfileobj(source, file)
            request = self._request(copy)
            try:
                yield from self._of_file(request, copy, self.format or _of_piped(request), "stdin")
            except FormatError as error:
                raise FormatError("stdin", error.line, error.cause) from None

    def _of_path(self, path: str) -> Iterator[Entry]:
        request = self._request(*locate(path))
        format = self.format or _guess(request)
        module = _module(format)
        if hasattr(module, "documents"):
            yield from map(_parsed, module.documents(request))
            return
        mixed = not self.format and request.path.is_dir() and format in ("text", "jsonl")
        for file in request.files(text.PATTERNS + jsonl.PATTERNS if mixed else module.PATTERNS):
            if file.resolve() != self.output:
                yield from _guarded(self._of_file(request, file, None if mixed else format))

    def _of_file(
        self, request: Request, file: Path, format: str | None, shown: str | None = None
    ) -> Iterator[Entry]:
        format = format or _guess(self._request(file))
        source = request.source(file)
        root = source.root or (file.parent if len(self.paths) > 1 and not shown else None)
        excerpt = _Excerpt(
            Path(shown or file), source.encoding, source.language, root, changes=self.changes
        )
        read: Callable[[], Iterable[Document]]
        if format == "text":
            whole = source.text()
            read = partial(_text, excerpt, whole)
            yield Entry(f"{excerpt.name}\n{whole}", len(whole), read)
        elif format == "jsonl" and _has_a_value_a_line(source):
            filled = (line for line in _lines(source) if line[1].strip())
            for position, line in enumerate(filled):
                id = f"{excerpt.name}_{position}" if root else str(position)
                read = partial(_json_line, replace(excerpt, chosen=[line]), id)
                yield Entry(f"{excerpt.path} {id} {line}", len(line[1]), read)
        elif format == "conll":
            begins = re.compile(r"\s*#\s*begin\s+document", re.IGNORECASE)
            for block in split_before(_lines(source), lambda line: begins.match(line[1])):
                read = partial(conll.parse, replace(excerpt, chosen=block))
                yield Entry(f"{excerpt.path} {block}", 5 * len(block), read)
        elif hasattr(module := _module(format), "documents"):
            yield from map(_parsed, module.documents(self._request(file)))
        else:
            yield from map(_parsed, request.each([file], module.parse))


def is_pipe(path: str) -> bool:
    return path == STDIN or Path(path).is_fifo() or Path(path).is_char_device()


def _module(format: str) -> ModuleType:
    return import_module(f"{formats.__name__}.{format}")


def _guess(request: Request) -> str:
    """A line that does not decode stops the guessing, but must not stop the other lines."""
    try:
        return guess(request)
    except FormatError as error:
        if error.line is None:
            raise
        return "jsonl" if matches(Path(error.path), jsonl.PATTERNS) else "text"


def _of_piped(request: Request) -> str:
    """Text, unless it clearly is something else."""
    try:
        format = guess(request)
    except FormatError:
        return "text"
    first = next((line for _, line in _lines(request.source(request.path)) if line.strip()), "")
    is_json = re.match(r'\s*(\[\s*)?(\{\s*("|$)|$)', first)
    return "text" if format == "jsonl" and not is_json else format


def _lines(source: Source) -> Iterator[tuple[int, str]]:
    """Like `Source.lines`, but a line that does not decode is left for its own entry to report."""
    with source._open(newline=None) as file:
        for number, line in enumerate(iter(lambda: file.readline(limits.CHARACTERS + 1), ""), 1):
            if len(line) > limits.CHARACTERS or (number == 1 and UNDECODED.search(line[:4])):
                source._check(line, number, "line")  # there is no next line to go on with
            yield number, line.rstrip("\n").lstrip(BOM)


def _has_a_value_a_line(source: Source) -> bool:
    first = next((line.strip() for _, line in _lines(source) if line.strip()), "")
    return not re.match(r"\{$|\[\s*(\{|$)", first)


def _text(source: Source, whole: str) -> list[Document]:
    with source.at(None):
        return [text.tokenise(whole, id=source.name, language=source.language)]


def _json_line(source: Source, id: str) -> list[Document]:
    ((number, line),) = source.lines()
    with source.at(number):
        value = source.json(line, number)
        return [jsonl.from_json(value, id=id, language=source.language, changes=source.changes)]


def _parsed(document: Document) -> Entry:
    size = sum(len(word) + 1 for word in chain.from_iterable(document.sentences))
    return Entry(repr(document), size, lambda: [document])


def _guarded(entries: Iterator[Entry]) -> Iterator[Entry]:
    """The entries up to a fault that their reader cannot get past, and then one for the fault."""
    started = False
    try:
        for entry in entries:
            started = True
            yield entry
    except (CorefError, OSError) as error:
        message = f"{error}; what follows in this input was not read" if started else str(error)
        yield Entry(message, len(message), partial(_fail, message))


def _fail(message: str) -> list[Document]:
    raise CorefError(message)
