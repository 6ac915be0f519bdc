"""A data loader that draws each batch from several corpora."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import islice
from random import Random
from typing import Any

import torch
from allennlp.common import FromParams, Params
from allennlp.common.util import is_distributed
from allennlp.data import DataLoader, Instance, Vocabulary
from allennlp.data.fields import MetadataField
from more_itertools import always_iterable

from coref_plugin.dataset_readers.augmentations import Augmentation
from coref_plugin.dataset_readers.documents import DocumentReader
from coref_plugin.dataset_readers.examples import Example
from coref_plugin.document import Document, Span
from coref_plugin.errors import CorefError
from coref_plugin.modules.supervision import Annotation, mention_types

_Read = dict[tuple[str, str], list[Document]]  # by a reader's settings and a path


class Corpus(FromParams):
    """One source of examples. docs/training.md explains each key."""

    def __init__(
        self,
        data: str | None = None,
        dataset_reader: dict[str, Any] | None = None,
        conventions: str | None = None,
        singletons: bool = True,
        partial: bool = False,
        unmarked: list[str] | None = None,
        loss_weight: float = 1.0,
        weight: float | None = None,
        augmentations: Iterable[Augmentation] = (),
        parallel: dict[str, Any] | None = None,
        taught: bool = False,
    ) -> None:
        if weight is not None and weight <= 0:
            raise CorefError(f"a corpus's weight must be above 0, not {weight}")
        self.weight = weight
        self.augmentations = list(augmentations or ())
        self._data = data
        self._settings = repr(dataset_reader)
        self._reader = DocumentReader.from_params(Params(dataset_reader or {}))
        words = frozenset(word.lower() for word in unmarked or ())
        self._blank = Annotation(
            [], conventions, singletons, partial, words, loss_weight, taught=taught
        )
        self._parallel = {
            name: Corpus.from_params(Params(keys)) for name, keys in (parallel or {}).items()
        }

    def read(self, name: str, paths: Mapping[str, Any], read: _Read) -> list[Example]:
        """`read` is shared by the corpora of a mixture, many of which have the same files."""
        others = {
            key: {twin.id: twin for twin in corpus._documents(key, paths, read)}
            for key, corpus in self._parallel.items()
        }
        examples = []
        for document in self._documents(name, paths, read):
            types = mention_types(document)
            annotations = [replace(self._blank, clusters=document.clusters, types=types)]
            for key, corpus in self._parallel.items():
                twin = others[key].get(document.id)
                if twin is None or len(twin.words) != len(document.words):
                    raise CorefError(f"{key} has no {document.id} with as many words as {name}'s")
                annotations.append(corpus._beside(twin, document))
            text = Document(document.id, document.sentences, speakers=document.speakers)
            examples.append(Example(text, annotations))
        return examples

    def _documents(self, name: str, paths: Mapping[str, Any], read: _Read) -> Iterator[Document]:
        if (key := self._data or name) not in paths:
            raise CorefError(f"train_data_path has no {key!r}; it has {', '.join(paths)}")
        for path in always_iterable(paths[key]):
            if (self._settings, path) not in read:
                read[self._settings, path] = list(self._reader.documents(path))
            yield from read[self._settings, path]

    def _beside(self, document: Document, main: Document) -> Annotation:
        """A second annotation takes from the first its types, and singletons if it has none."""
        borrowed = [] if self._blank.singletons else _singletons(document, main)
        clusters = document.clusters + [[span] for span in borrowed]
        types = mention_types(main) | mention_types(document)
        return replace(self._blank, clusters=clusters, singletons=True, types=types)


def _singletons(document: Document, main: Document) -> list[Span]:
    """The mentions that only `main` has, but for those that `document` has with other bounds."""
    ours, theirs = set(document.mentions), set(main.mentions)
    firsts, lasts = ({span[end] for span in ours - theirs} for end in (0, 1))
    return sorted(span for span in theirs - ours if span[0] not in firsts and span[1] not in lasts)


@DataLoader.register("coref_mixture")
class MixtureLoader(DataLoader):
    """Each corpus gives a share of the words that is in proportion to its weight.

    A corpus is shuffled, and used up before it starts again. The order depends on `seed` alone.
    """

    def __init__(
        self,
        data_path: Any,
        corpora: dict[str, Corpus],
        batches_per_epoch: int,
        batch_words: int = 500,
        seed: int = 0,
    ) -> None:
        if not isinstance(data_path, Mapping):
            raise CorefError(
                "coref_mixture needs a train_data_path that gives a path for each corpus's name, "
                "and a validation_data_loader beside it"
            )
        self.batches_per_epoch = batches_per_epoch
        self._batch_words = batch_words
        self._seed = f"{seed} {torch.distributed.get_rank() if is_distributed() else 0}"
        self._corpora = corpora
        read: _Read = {}
        self._examples = {name: each.read(name, data_path, read) for name, each in corpora.items()}
        self._weights = {
            name: corpus.weight or sum(map(len, self._examples[name])) ** 0.5
            for name, corpus in corpora.items()
        }
        if empty := [name for name in corpora if not any(map(len, self._examples[name]))]:
            raise CorefError(f"the corpus {empty[0]!r} has no words")
        self._epoch = 0
        self._batches = self._draw()

    def __len__(self) -> int:
        return self.batches_per_epoch

    def __iter__(self) -> Iterator[dict[str, Any]]:
        self._epoch += 1
        for batch in islice(self._batches, len(self)):
            yield {
                "documents": [example.document for example in batch],
                "annotations": [example.annotations for example in batch],
            }

    def set_epoch(self, epoch: int) -> None:
        """So that a resumed run goes on with the batches that an unbroken one would get."""
        if epoch != self._epoch:
            self._epoch, self._batches = epoch, islice(self._draw(), epoch * len(self), None)

    def iter_instances(self) -> Iterator[Instance]:
        for examples in self._examples.values():
            yield from (Instance({"documents": MetadataField(e.document)}) for e in examples)

    def index_with(self, vocab: Vocabulary) -> None:
        """The encoder has its own vocabulary."""

    def set_target_device(self, device: torch.device) -> None:
        """A batch holds no tensors."""

    def _draw(self) -> Iterator[list[Example]]:
        streams = {name: self._passes(name) for name in self._corpora}
        given = dict.fromkeys(self._corpora, 0)
        batch: list[Example] = []
        while True:
            name = min(given, key=lambda name: given[name] / self._weights[name])
            batch.append(next(streams[name]))
            given[name] += len(batch[-1])
            if sum(map(len, batch)) >= self._batch_words:
                yield batch
                batch = []

    def _passes(self, name: str) -> Iterator[Example]:
        random = Random(f"{self._seed} {name}")
        while True:
            examples = self._examples[name]
            for augmentation in self._corpora[name].augmentations:
                examples = list(augmentation(examples, random))
            if not any(map(len, examples)):
                raise CorefError(f"the augmentations of {name!r} leave nothing to train on")
            yield from random.sample(examples, len(examples))
