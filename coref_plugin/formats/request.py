"""What a caller asked to read, and the loop over files that every format shares."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from os import PathLike, fspath
from pathlib import Path

from coref_plugin.document import Document
from coref_plugin.errors import FormatError
from coref_plugin.formats import limits
from coref_plugin.formats.clusters import merged, repeats
from coref_plugin.formats.files import find
from coref_plugin.formats.source import Source

Parser = Callable[[Source], Iterable[Document]]

SPLIT_NAMES = {
    "train": "train",
    "training": "train",
    "dev": "dev",
    "devel": "dev",
    "development": "dev",
    "valid": "dev",
    "validation": "dev",
    "test": "test",
}


def locate(path: str | PathLike[str]) -> tuple[Path, str | None]:
    """Take `ROOT#split` apart. A file that really has such a name is left alone."""
    root, mark, split = fspath(path).rpartition("#")
    whole = Path(path).expanduser()
    if whole.exists():
        return whole, None
    if not mark or not root or not Path(root).expanduser().exists():
        raise FormatError(path, None, "no such file or folder")
    if split.lower() not in SPLIT_NAMES:
        raise FormatError(path, None, f"there is no split {split!r}; use #train, #dev or #test")
    return Path(root).expanduser(), SPLIT_NAMES[split.lower()]


def named_split(path: Path) -> str | None:
    """The split that the outermost part of a relative path names: `dev/a` or `nl.devel.txt`."""
    for part in path.parts:
        for word in reversed(re.split(r"[-_. ]", part.lower())):
            if word in SPLIT_NAMES:
                return SPLIT_NAMES[word]
    return None


@dataclass(frozen=True)
class Request:
    path: Path
    split: str | None = None
    fold: int = 0
    encoding: str | None = None
    language: str | None = None
    relations: tuple[str, ...] = ()
    merge: bool = False

    def error(self, cause: str) -> FormatError:
        return FormatError(self.path, None, cause)

    def check_fold(self, folds: int) -> None:
        if not 0 <= self.fold < folds:
            known = f"folds 0 to {folds - 1}" if folds > 1 else "no folds"
            raise self.error(f"fold {self.fold} was asked for, but this data has {known}")

    def source(self, file: Path) -> Source:
        root = self.path if self.path in file.parents else None
        return Source(file, self.encoding or "utf-8", self.language or "en", root, self.relations)

    def files(self, patterns: Sequence[str]) -> list[Path]:
        """The files of the split, going by the names of files and folders."""
        return self.in_split(find(self.path, patterns))

    def in_split(self, files: list[Path]) -> list[Path]:
        self.check_fold(1)
        if self.split is None:
            return files
        if not self.path.is_dir():
            # Any one file can be training data. Calling it dev as well would be a leak.
            if (named_split(Path(self.path.name)) or "train") != self.split:
                raise self.error(f"one file has no #{self.split} split; give the path alone")
            return files
        chosen = [file for file in files if named_split(file.relative_to(self.path)) == self.split]
        if not chosen:
            raise self.error(f"no file or folder in here is named for the {self.split} split")
        return chosen

    def each(self, files: Iterable[Path], parse: Parser) -> Iterator[Document]:
        """The documents of the files, with at most one warning for each file."""
        for file in files:
            source = self.source(file)
            count = 0
            for document in _located(parse, source):
                if sum(map(len, document.sentences)) > limits.WORDS:
                    raise source.error(None, f"{document.id}: {limits.TOO_MANY_WORDS}")
                self._settle_repeats(document, source)
                count += 1
                yield document
            source.changes["files that gave no document"] += count == 0
            source.changes.warn(file)

    def _settle_repeats(self, document: Document, source: Source) -> None:
        count = repeats(document.clusters)
        if count and self.merge:
            document.clusters = [sorted(cluster) for cluster in merged(document.clusters)]
            source.changes["repeated spans dropped, and their clusters merged"] += count
        elif count:
            source.changes["repeated spans kept (training merges their clusters)"] += count


def _located(parse: Parser, source: Source) -> Iterator[Document]:
    """Every error names the file, even one from code that was only handed a text."""
    with source.at(None):
        yield from parse(source)
