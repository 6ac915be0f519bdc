"""The reader that all others are: it chooses documents, and wraps each in an Instance."""

import heapq
import logging
import random
import sys
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from os import PathLike
from pathlib import Path

from allennlp.data import DatasetReader, Instance
from allennlp.data.fields import MetadataField

from coref_plugin import formats
from coref_plugin.document import Document
from coref_plugin.errors import CorefError
from coref_plugin.formats.request import locate, named_split

logger = logging.getLogger(__name__)


@DatasetReader.register("coref_documents")
class DocumentReader(DatasetReader):
    """Reads a file or folder of any format. `ROOT#train`, `ROOT#dev` and `ROOT#test` are splits.

    Clusters that share a span are merged, so a model never sees one span twice.

    # Parameters

    format : One of `formats.READABLE`. It is guessed if none is given.
    fold : For corpora that have folds, from 0.
    num_documents : Keep this many of the train split. Other splits are always read whole.
    seed : Of the one shuffle that subsets are cut from: a larger one holds every smaller one.
    exclude : Patterns such as `GUM_fiction_*`. Documents whose id fits one are left out.
    encoding : UTF-8, unless a corpus has its own.
    language : The tokeniser for raw text, or one language of a corpus that has several.
    relations : Those of an annotation tool's relations that mean coreference.
    skip_bad : Warn of a damaged document or file, and read on without it.
    find_speakers : Read speakers from raw text, as in "Name:" turns.
    """

    corpus: str | None = None
    """The format that a subclass is for."""

    def __init__(
        self,
        format: str | None = None,
        fold: int = 0,
        num_documents: int | None = None,
        seed: int = 0,
        exclude: list[str] | None = None,
        encoding: str | None = None,
        language: str | None = None,
        relations: list[str] | None = None,
        max_instances: int | None = None,
        serialization_dir: str | None = None,
        skip_bad: bool = False,
        find_speakers: bool = True,
    ) -> None:
        super().__init__(
            max_instances=max_instances,
            manual_distributed_sharding=True,
            manual_multiprocess_sharding=True,
            serialization_dir=serialization_dir,
        )
        if num_documents is not None and num_documents < 0:
            raise CorefError(f"num_documents must not be negative, but is {num_documents}")
        self.format = format or self.corpus
        self.fold = fold
        self.num_documents = num_documents
        self.seed = seed
        self.exclude = exclude or []
        self.encoding = encoding
        self.language = language
        self.relations = relations or []
        self.skip_bad = skip_bad
        self.find_speakers = find_speakers

    def documents(self, path: str | PathLike[str]) -> Iterator[Document]:
        """All chosen documents, whichever worker asks."""
        documents = formats.read(
            path,
            self.format,
            encoding=self.encoding,
            fold=self.fold,
            language=self.language,
            relations=self.relations,
            merge=True,
            skip_bad=self.skip_bad,
            find_speakers=self.find_speakers,
        )
        kept = (
            document
            for document in documents
            if not any(fnmatchcase(document.id, pattern) for pattern in self.exclude)
        )
        if self.num_documents is None:
            return kept
        root, split = locate(path)
        split = split or named_split(Path(root.name))
        if split is None:
            logger.warning("%s is read whole: num_documents applies to PATH#train", path)
        if split != "train":
            return kept
        chosen = _subset(kept, self.num_documents, self.seed)
        if len(chosen) < self.num_documents:
            raise CorefError(
                f"{path}: num_documents is {self.num_documents}, but there are only {len(chosen)}"
            )
        return iter(chosen)

    def text_to_instance(self, document: Document) -> Instance:
        return Instance({"documents": MetadataField(document)})

    def _read(self, file_path: str | PathLike[str]) -> Iterator[Instance]:
        for document in self.shard_iterable(self.documents(file_path)):
            # A loader keeps the whole corpus, in which most words are repeats.
            document.sentences = [list(map(sys.intern, words)) for words in document.sentences]
            document.columns = None
            yield self.text_to_instance(document)


def _subset(documents: Iterable[Document], count: int, seed: int) -> list[Document]:
    """The start of a seeded shuffle, without holding the rest of the corpus in memory."""
    draw = random.Random(seed).random
    return heapq.nsmallest(count, documents, key=lambda _: draw())
