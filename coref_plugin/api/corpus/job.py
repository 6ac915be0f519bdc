"""One run of prediction, from entries to the written output."""

import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from tqdm import tqdm

from coref_plugin.api.corpus.entries import Corpus
from coref_plugin.api.corpus.outputs import Writer
from coref_plugin.api.corpus.parts import Part, Predict, Store, Worker, grouped, work
from coref_plugin.api.progress import progress_bar
from coref_plugin.document import Document
from coref_plugin.formats.files import atomic_write


@dataclass
class Job:
    corpus: Corpus
    predict: Predict
    writer: Writer
    worker: Worker
    quiet: bool
    documents: int = 0
    faults: int = 0
    resumed: int = 0
    """Documents that this process found done."""

    def to_stream(self, output: Path | None) -> None:
        """Write as the work goes on, to standard output or to a device."""
        with self._progress() as progress:
            groups = grouped(self.corpus.entries())
            parts = (self._reported(work(group, self.predict), progress) for group in groups)
            self._write(parts, output)
        self.corpus.changes.warn("input")

    def to_file(self, output: Path, settings: str) -> None:
        """Do this process's share of what is not yet done. The first process then writes it all.

        `settings` stands for all that a prediction depends on besides its input.
        """
        store, names = Store(output, settings), []
        with self.worker.together(), self._progress() as progress:
            for number, group in enumerate(grouped(self.corpus.entries())):
                names.append(store.name(group))
                if number % self.worker.count != self.worker.rank:
                    continue
                if part := store.load(names[-1]):
                    self.resumed += len(part.documents)
                else:
                    part = work(group, self.predict)
                    store.save(names[-1], part)
                self._reported(part, progress)
        self.corpus.changes.warn("input")
        if self.worker.rank == 0:
            self._write(store.each(names), output)
            store.remove()

    def _progress(self) -> tqdm:
        label = f"process {self.worker.rank}" if self.worker.count > 1 else "predicting"
        return progress_bar(label, self.quiet, unit=" documents", position=self.worker.local_rank)

    def _reported(self, part: Part, progress: tqdm) -> Part:
        for fault in part.faults:
            if sys.stderr.isatty():
                progress.clear()
            print(f"coref: skipped: {fault}", file=sys.stderr)
        progress.update(len(part.documents))
        return part

    def _counted(self, parts: Iterable[Part]) -> Iterator[Document]:
        for part in parts:
            self.documents += len(part.documents)
            self.faults += len(part.faults)
            yield from part.documents

    def _write(self, parts: Iterable[Part], output: Path | None) -> None:
        rest = self._counted(parts)
        first = next(rest, None)
        if first is None and self.faults:  # nothing was usable, so an older output stays
            return
        documents = chain([first] if first else [], rest)
        if output is None:
            self.writer.dump(documents, sys.stdout)
        else:
            with atomic_write(output) as file:
                self.writer.dump(documents, file)
