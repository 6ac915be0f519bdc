"""One run of prediction, from documents to the written output."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from more_itertools import spy

from coref_plugin._util.files import AnyPath
from coref_plugin._util.progress import note, progress_bar
from coref_plugin.document import Document
from coref_plugin.errors import CorefError
from coref_plugin.formats.tables.writing import TableWriter
from coref_plugin.inference.corpus.outputs import Writer
from coref_plugin.inference.corpus.parts import Part, Predict, Store, Worker, grouped, work


@dataclass
class Summary:
    """Under `torchrun`, only the first process counts what was written and skipped."""

    written: int = 0
    skipped: list[str] = field(default_factory=list)
    """The place and cause of each fault."""
    resumed: int = 0
    """Documents that this process found done."""


@dataclass
class Job:
    writer: Writer | TableWriter
    worker: Worker
    quiet: bool
    summary: Summary = field(default_factory=Summary)

    def skip(self, fault: CorefError | str) -> None:
        if self.worker.rank == 0:
            self.summary.skipped.append(str(fault))
            note(f"coref: skipped: {fault}")

    def to_stream(
        self, documents: Iterable[Document], predict: Predict, output: AnyPath
    ) -> Summary:
        """Write as the work goes on, to standard output or to a device."""
        self._write((work(group, predict) for group in self._shown(documents)), output)
        return self.summary

    def to_file(
        self, documents: Iterable[Document], predict: Predict, output: Path, settings: str
    ) -> Summary:
        """Do this process's share of what is not yet done. The first process then writes it all.

        `settings` stands for all that a prediction depends on besides its input.
        """
        store, names = Store(output, settings), []
        with self.worker.together():
            for number, group in enumerate(self._shown(documents)):
                names.append(store.name(group))
                if number % self.worker.count != self.worker.rank:
                    continue
                if part := store.load(names[-1]):
                    self.summary.resumed += len(part.documents)
                else:
                    store.save(names[-1], work(group, predict))
        if self.worker.rank == 0:
            self._write(store.each(names), output)
            store.remove()
        return self.summary

    def _shown(self, documents: Iterable[Document]) -> Iterator[list[Document]]:
        with progress_bar(
            "predicting", self.quiet or self.worker.rank > 0, unit=" documents"
        ) as bar:
            for group in grouped(documents):
                yield group
                bar.update(len(group))

    def _counted(self, parts: Iterable[Part]) -> Iterator[Document]:
        for part in parts:
            for fault in part.faults:
                self.skip(fault)
            self.summary.written += len(part.documents)
            yield from part.documents

    def _write(self, parts: Iterable[Part], output: AnyPath) -> None:
        first, documents = spy(self._counted(parts))
        if first or not self.summary.skipped:  # if nothing was usable, an older output stays
            self.writer.write(documents, output)
