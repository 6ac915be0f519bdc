"""What a caller asked to read, and the loop over files that every format shares."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from os import PathLike, fspath
from pathlib import Path

from coref_plugin import limits
from coref_plugin._util.change_counts import Changes
from coref_plugin._util.files import AnyPath, same_file
from coref_plugin.document import Document
from coref_plugin.errors import FormatError
from coref_plugin.formats.clusters import merged, repeats
from coref_plugin.formats.files import ABOUT, find, matches, walk, without_gz
from coref_plugin.formats.source import OnBad, Source, skipping
from coref_plugin.formats.tables.rows import TableOptions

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
    on_bad: OnBad | None = None
    output: AnyPath | None = None
    exclude: AnyPath | None = None
    one_of_many: bool = False
    """Other paths are read with it, so a document without an id is named after its file."""
    stream_name: str | None = None
    unpacked: tuple[Path, Path] | None = None
    """A temporary folder, and the zip or tar file whose members it holds."""
    find_speakers: bool = True
    predicted: bool = False
    needs_annotation: bool = True
    table: TableOptions | None = None

    def shown(self, path: Path) -> str:
        if self.unpacked and path.is_relative_to(self.unpacked[0]):
            path = self.unpacked[1] / path.relative_to(self.unpacked[0])
        return self.stream_name or str(path)

    def error(self, cause: str) -> FormatError:
        return FormatError(self.shown(self.path), None, cause)

    def check_fold(self, folds: int) -> None:
        if not 0 <= self.fold < folds:
            known = f"folds 0 to {folds - 1}" if folds > 1 else "no folds"
            raise self.error(f"fold {self.fold} was asked for, but this data has {known}")

    def source(self, file: Path) -> Source:
        root = self.path if self.path in file.parents else file.parent if self.one_of_many else None
        return Source(
            file,
            self.encoding or "utf-8",
            self.language or "en",
            root,
            self.relations,
            on_bad=self.on_bad,
            output=self.output,
            shown=self.shown,
            find_speakers=self.find_speakers,
            predicted=self.predicted,
        )

    def kept(self, files: Iterable[Path]) -> list[Path]:
        return [file for file in files if not (self.exclude and same_file(file, self.exclude))]

    def files(self, patterns: Sequence[str]) -> list[Path]:
        """The files of the split, going by the names of files and folders."""
        return self.in_split(find(self.path, patterns))

    def warn_of_others(
        self, format: str, patterns: Sequence[str], companion: Callable[[Path], bool] | None = None
    ) -> None:
        """Count the files of a folder that fit none of the patterns, by their suffix."""
        others: Counter[str] = Counter()
        for file in self.kept(walk(self.path)):
            wanted = self.split in (None, named_split(file.relative_to(self.path)))
            is_output = self.output and same_file(file, self.output)
            is_known = matches(file, [*patterns, *ABOUT]) or (companion and companion(file))
            if wanted and not is_output and not is_known:
                others[without_gz(file).suffix.lower() or "other"] += 1
        why = f"files left out, as this is read as {format}"
        Changes({f"{suffix} {why}": count for suffix, count in others.most_common()}).warn(
            self.shown(self.path)
        )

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
        # Each Source checks now that it is not the output.
        return self._each([self.source(file) for file in self.kept(files)], parse)

    def _each(self, sources: list[Source], parse: Parser) -> Iterator[Document]:
        for source in sources:
            with skipping(self.on_bad, hint=len(sources) > 1):
                yield from self._documents(source, parse)
            source.changes.warn(self.shown(source.path))

    def _documents(self, source: Source, parse: Parser) -> Iterator[Document]:
        count = mentions = most_mentions = largest_cluster = 0
        try:
            with source.at(None):  # so that code which was only handed a text names the file too
                for count, document in enumerate(parse(source), 1):  # noqa: B007
                    with source.one_document(None, f"{document.id}: "):
                        limits.check_words(document)
                        self._settle_repeats(document, source)
                        sizes = list(map(len, document.clusters))
                        mentions += sum(sizes)
                        most_mentions = max(most_mentions, sum(sizes))
                        largest_cluster = max([largest_cluster, *sizes])
                        yield document
        except FormatError as error:
            if count and self.on_bad:
                error.cause += "; what follows in this file was not read"
            raise
        source.changes["files that gave no document"] += count == 0
        if self.needs_annotation and source.annotated:
            if not mentions:
                source.changes["documents read, with no mention in any"] += count
            elif largest_cluster == 1 < most_mentions:
                source.changes["mentions read, with no link between any two"] += mentions

    def _settle_repeats(self, document: Document, source: Source) -> None:
        count = repeats(document.clusters)
        if count and self.merge:
            document.clusters = [sorted(cluster) for cluster in merged(document.clusters)]
            source.changes["repeated spans dropped, and their clusters merged"] += count
        elif count:
            source.changes["repeated spans kept (training merges their clusters)"] += count
