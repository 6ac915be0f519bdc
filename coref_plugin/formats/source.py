"""A file being read: its text, errors that point into it, and the count of changes."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, TextIO

from coref_plugin.errors import CorefError, FormatError
from coref_plugin.formats import limits
from coref_plugin.formats.changes import Changes

BOM = "\ufeff"
# Bytes that do not decode become surrogates. UTF-16 read as UTF-8 shows as NULs.
UNDECODED = re.compile("[\0\ud800-\udfff]")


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

    @property
    def name(self) -> str:
        """The id of a document that has none: the path below the root, without its suffix."""
        path = self.path.relative_to(self.root) if self.root else Path(self.path.name)
        return path.with_suffix("").as_posix()

    def beside(self, path: Path) -> "Source":
        """Another file of the same documents. The two share one warning."""
        return replace(self, path=path, root=None)

    def error(self, line: int | None, cause: str) -> FormatError:
        return FormatError(self.path, line, cause)

    @contextmanager
    def at(self, line: int | None, prefix: str = "") -> Iterator[None]:
        """Give this file and line to the errors of code that knows neither."""
        try:
            yield
        except FormatError:
            raise
        except CorefError as error:
            raise self.error(line, f"{prefix}{error}") from None

    def lines(self) -> Iterator[tuple[int, str]]:
        """Numbered lines without their ends, one at a time."""
        with self._open(newline=None) as file:
            for number, line in enumerate(
                iter(lambda: file.readline(limits.CHARACTERS + 1), ""), 1
            ):
                self._check(line, number, "line")
                # Files joined with `cat` have a BOM at the start of each part.
                yield number, line.rstrip("\n").lstrip(BOM)

    def text(self) -> str:
        """The whole file with its line ends untouched, without a BOM."""
        with self._open(newline="") as file:
            text = file.read(limits.CHARACTERS + 1)
        self._check(text, 1, "file")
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
    def _open(self, newline: str | None) -> Iterator[TextIO]:
        try:
            file = open(
                self.path, encoding=self.encoding, errors="surrogateescape", newline=newline
            )
        except LookupError:
            raise CorefError(f"--encoding: there is no encoding {self.encoding!r}") from None
        with file:
            try:
                yield file
            except UnicodeError:
                raise self._wrong_encoding(None) from None

    def _check(self, text: str, line: int, unit: str) -> None:
        if len(text) > limits.CHARACTERS:
            raise self.error(
                line, f"the {unit} is over the limit of {limits.CHARACTERS:,} characters"
            )
        if found := UNDECODED.search(text):
            raise self._wrong_encoding(line + text.count("\n", 0, found.start()))

    def _wrong_encoding(self, line: int | None) -> FormatError:
        return self.error(
            line,
            f"this is not {self.encoding} text. Name its encoding with --encoding, or with "
            '"encoding" in a dataset reader: for example cp1252, latin-1 or utf-16',
        )
