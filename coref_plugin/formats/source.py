"""A file being read: its text, errors that point into it, and the count of changes."""

import gzip
import io
import json
import os
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import IO, Any, cast

from coref_plugin import limits
from coref_plugin._util.change_counts import Changes
from coref_plugin._util.files import AnyPath, same_file
from coref_plugin.errors import CorefError, FormatError, OverwriteError
from coref_plugin.formats.files import without_gz

BOM = "\ufeff"
GZIP = b"\x1f\x8b"
SKIP_HINT = ' (--skip-bad, or a reader\'s "skip_bad", reads on without it)'

OnBad = Callable[[CorefError], None]


@contextmanager
def skipping(on_bad: OnBad | None, hint: bool = False) -> Iterator[None]:
    """The policy for bad input: a fault is raised, or else ends the block and goes to `on_bad`.

    With `hint`, a fault that is raised names the option that would have skipped it.
    """
    try:
        yield
    except (CorefError, OSError) as error:
        if on_bad is None and hint and isinstance(error, FormatError):
            error.cause = error.cause.removesuffix(SKIP_HINT) + SKIP_HINT
        if on_bad is None or isinstance(error, OverwriteError):
            raise
        if isinstance(error, OSError):
            error = FormatError(error.filename or "the input", None, error.strerror or str(error))
        on_bad(error)


@dataclass
class Source:
    path: Path
    encoding: str = "utf-8"
    language: str = "en"
    """Chooses the tokeniser, where the file holds raw text."""
    root: Path | None = None
    """The folder that was asked for, if the file was found in one."""
    relations: tuple[str, ...] = ()
    """The names of an annotation tool's relations that are coreference, if the user gave any."""
    changes: Changes = field(default_factory=Changes)
    on_bad: OnBad | None = None
    output: AnyPath | None = None
    shown: Callable[[Path], str] = str
    """What messages call a file, which may be the copy of a pipe or of a zip's member."""
    find_speakers: bool = True
    predicted: bool = False
    """Where a file has both gold and predicted clusters, read the second."""
    annotated: bool = True
    """False once a parser finds that the file does not set out to mark mentions."""

    def __post_init__(self) -> None:
        if self.output and same_file(self.path, self.output):
            raise OverwriteError(self.path)
        try:
            "".encode(self.encoding)
        except LookupError:
            raise CorefError(f"--encoding: there is no encoding {self.encoding!r}") from None

    @property
    def name(self) -> str:
        """The id of a document that has none: the path below the root, without its suffix."""
        path = self.path.relative_to(self.root) if self.root else Path(self.path.name)
        stem = without_gz(path).with_suffix("").as_posix()
        return os.fsencode(stem).decode(errors="backslashreplace")

    def beside(self, path: Path) -> "Source":
        """Another file of the same documents. The two share one warning."""
        return replace(self, path=path, root=None)

    def error(self, line: int | None, cause: str) -> FormatError:
        return FormatError(self.shown(self.path), line, cause)

    @contextmanager
    def at(self, line: int | None, prefix: str = "") -> Iterator[None]:
        """Give this file and line to the errors of code that knows neither."""
        try:
            yield
        except FormatError:
            raise
        except CorefError as error:
            raise self.error(line, f"{prefix}{error}") from None

    @contextmanager
    def one_document(self, line: int | None, prefix: str = "") -> Iterator[None]:
        """As `at`, around the reading of one document that the next does not depend on."""
        with skipping(self.on_bad, hint=True), self.at(line, prefix):
            yield

    def lines(self, errors: str = "strict", *, ends: bool = False) -> Iterator[tuple[int, str]]:
        """Numbered lines, one at a time, with their ends if asked. `errors` is that of `open`."""
        number = 0
        with self._open() as binary:
            file = io.TextIOWrapper(binary, self.encoding, errors, "" if ends else None)
            try:
                while line := file.readline(limits.CHARACTERS + 1):
                    number += 1
                    self._check_length(len(line), number, "line")
                    # Files joined with `cat` have a BOM at the start of each part.
                    yield number, (line if ends else line.rstrip("\n")).lstrip(BOM)
            except UnicodeError as error:
                raise self._wrong_encoding(error, number) from None

    def bytes(self) -> bytes:
        """The whole file. A character takes at most four bytes."""
        self._check_length(self.path.stat().st_size // 4, 1, "file")  # before reading it
        with self._open() as file:
            content = bytearray()
            while piece := file.read(2**20):
                content += piece
                self._check_length(len(content) // 4, 1, "file")
        return bytes(content)

    def text(self) -> str:
        """The whole file with its line ends untouched, without a BOM."""
        try:
            text = self.bytes().decode(self.encoding)
        except UnicodeError as error:
            raise self._wrong_encoding(error, 0) from None
        self._check_length(len(text), 1, "file")
        return text.removeprefix(BOM)

    def json(self, text: str, line: int = 1) -> Any:
        """Decode JSON that starts on the given line."""
        with self._json_errors(line):
            return json.loads(text)

    def json_values(self) -> Iterator[tuple[int, Any]]:
        """The items of a file that is one JSON list, or its one value, each with its line."""
        text = self.text()
        whole = self.json(text)
        if not isinstance(whole, list):
            yield 1, whole
            return
        # The list is valid, so only commas and whitespace lie between its items.
        decoder = json.JSONDecoder()
        line, counted, end = 1, 0, text.index("[") + 1
        for item in whole:
            start = end
            while text[start] in ", \t\r\n":
                start += 1
            line, counted = line + text.count("\n", counted, start), start
            with self._json_errors(1):
                end = decoder.raw_decode(text, start)[1]
            yield line, item

    @contextmanager
    def _json_errors(self, line: int) -> Iterator[None]:
        try:
            yield
        except json.JSONDecodeError as error:
            cause = f"not valid JSON: {error.msg} (column {error.colno})"
            raise self.error(line + error.lineno - 1, cause) from None
        except (RecursionError, ValueError):
            raise self.error(line, "JSON nested too deeply, or with too long a number") from None

    @contextmanager
    def _open(self) -> Iterator[IO[Any]]:
        with open(self.path, "rb") as file:
            try:
                zipped = file.peek(2).startswith(GZIP)
                yield cast(IO[Any], gzip.GzipFile(fileobj=file)) if zipped else file
            except (gzip.BadGzipFile, zlib.error, EOFError) as error:
                raise self.error(None, f"this gzipped file is damaged: {error}") from None

    def _check_length(self, length: int, line: int, unit: str) -> None:
        if length > limits.CHARACTERS:
            raise self.error(
                line, f"the {unit} is over the limit of {limits.CHARACTERS:,} characters"
            )

    def _wrong_encoding(self, error: UnicodeError, lines_read: int) -> FormatError:
        """The error holds the bytes that follow the lines read."""
        if isinstance(error, UnicodeDecodeError):
            lines_read += error.object.count(b"\n", 0, error.start)
        return self.error(
            lines_read + 1,
            f"this is not {self.encoding} text. Name its encoding with --encoding, or with "
            '"encoding" in a dataset reader: for example cp1252, latin-1 or utf-16',
        )
