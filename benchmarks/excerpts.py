"""Parts of long documents, for the benchmarks that need a given length."""

from collections.abc import Iterator

from more_itertools import constrained_batches

from coref_plugin.document import Document


def excerpts(document: Document, words: int) -> Iterator[Document]:
    """Consecutive runs of whole sentences, each of at most `words` words."""
    start = 0
    for sentences in constrained_batches(document.sentences, words, strict=False):
        end = start + sum(map(len, sentences))
        clusters = [
            [
                (first - start, last - start)
                for first, last in cluster
                if start <= first <= last < end
            ]
            for cluster in document.clusters
        ]
        yield Document(f"{document.id}@{start}", list(sentences), [c for c in clusters if c])
        start = end
