"""The spaCy component. spaCy imports this module for every pipeline, so it must stay light."""

import re
import shutil
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Token

from coref_plugin._util.files import atomic_path
from coref_plugin.archive.unpacking import locate
from coref_plugin.document import Document
from coref_plugin.inference.entities import Cluster
from coref_plugin.inference.loading import DEFAULT_MODEL, DEFAULT_RUNTIME
from coref_plugin.inference.resolver import Resolver, load
from coref_plugin.inference.sharing import prepare_for_forks
from coref_plugin.text.sentences import sentences_of_text

_SAVED = "model.tar.gz"


class CorefComponent:
    """Puts the clusters in `doc.spans`, under `coref_clusters_1`, `coref_clusters_2` and so on.

    Each group's `attrs` has its entity's `name`, `type`, `aliases` and `pronouns`.
    """

    def __init__(
        self, model: str, prefix: str, loading: dict[str, Any], options: dict[str, Any]
    ) -> None:
        prepare_for_forks()
        self._archive: str | Path = model
        self._prefix = prefix
        self._loading = loading
        self._options = options
        # Loaded on first use: `spacy.load` builds a component before it says where its files are.
        self._resolver: Resolver | None = None

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        if self._resolver is None:
            self._resolver = load(self._archive, **self._loading)
        docs = iter(stream)
        while batch := list(islice(docs, batch_size)):
            sentences = [_sentences(doc) for doc in batch]
            documents = map(_document, batch, sentences)
            language = batch[0].lang_ if batch[0].lang_ != "xx" else None
            results = self._resolver.pipe(documents, language=language, **self._options)
            for doc, each, result in zip(batch, sentences, results):
                self._annotate(doc, [token.i for s in each for token in s], result.clusters)
            yield from batch

    def _annotate(self, doc: Doc, token_of_word: list[int], clusters: list[Cluster]) -> None:
        for key in list(doc.spans):
            if re.fullmatch(rf"{re.escape(self._prefix)}_\d+", key):
                del doc.spans[key]
        for number, cluster in enumerate(clusters, 1):
            key = f"{self._prefix}_{number}"
            doc.spans[key] = [
                doc[token_of_word[m.first] : token_of_word[m.last] + 1] for m in cluster
            ]
            doc.spans[key].attrs.update(
                name=cluster.name,
                type=cluster.type,
                aliases=list(cluster.aliases),
                pronouns=list(cluster.pronouns),
            )

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        """Copies the archive, so that the saved pipeline outlives it."""
        source, target = locate(self._archive), Path(path, _SAVED)
        target.parent.mkdir(parents=True, exist_ok=True)
        if source.is_dir():
            from coref_plugin.archive import loading

            loading.write(source, archive_path=target)
        elif source.resolve() != target.resolve():
            with atomic_path(target) as draft:
                shutil.copyfile(source, draft)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> "CorefComponent":
        self._archive, self._resolver = locate(Path(path, _SAVED).absolute()), None
        return self

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_resolver": None}  # a worker process loads its own


def _document(doc: Doc, sentences: list[list[Token]]) -> Document:
    words = [[token.text for token in sentence] for sentence in sentences]
    offsets = [(token.idx, token.idx + len(token)) for each in sentences for token in each]
    return Document("", words, text=doc.text, offsets=offsets)


def _sentences(doc: Doc) -> list[list[Token]]:
    """The pipeline's own sentences if it found any, without white space. `doc` is not changed."""
    if doc.has_annotation("SENT_START"):
        sentences = ([token for token in each if not token.is_space] for each in doc.sents)
        return list(filter(None, sentences))
    tokens = {(token.idx, token.idx + len(token)): token for token in doc if not token.is_space}
    slices = sentences_of_text(doc.text, list(tokens), "xx")  # the rules of no one language
    return [[tokens[word] for word in sentence] for sentence in slices]


@Language.factory(
    "incremental_coref",
    assigns=["doc.spans"],
    default_config={
        "model": DEFAULT_MODEL,
        "prefix": "coref_clusters",
        "singletons": False,
        "threshold": 0.0,
        "conventions": None,
        "cast": None,
        "runtime": DEFAULT_RUNTIME,
        "device": "cpu",
        "encoder_folder": None,
    },
)
def make_component(
    nlp: Language,
    name: str,
    model: str,
    prefix: str,
    singletons: bool,
    threshold: float,
    conventions: str | None,
    cast: dict[str, list[str]] | None,
    runtime: str,
    device: str,
    encoder_folder: str | None,
) -> CorefComponent:
    loading = {"runtime": runtime, "device": device, "encoder_folder": encoder_folder}
    options: dict[str, Any] = {
        "singletons": singletons,
        "threshold": threshold,
        "conventions": conventions,
    }
    return CorefComponent(model, prefix, loading, options | {"cast": cast})
