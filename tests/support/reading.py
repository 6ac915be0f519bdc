"""Shared by the tests of formats and readers."""

from pathlib import Path

import pytest

from coref_plugin import formats
from coref_plugin.document import Document
from coref_plugin.errors import FormatError

FIXTURES = Path(__file__).parents[2] / "fixtures"
CORPORA = FIXTURES / "corpora"
SAMPLES = FIXTURES / "formats"


def saved(folder, name, text, encoding="utf-8"):
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode(encoding))
    return path


def read(path, format=None, **options):
    return list(formats.read(path, format, **options))


def only(path, format=None, **options):
    (document,) = read(path, format, **options)
    return document


def ids(path, format=None, **options):
    return [document.id for document in read(path, format, **options)]


def strings(document):
    """The clusters, with each mention as its words."""
    words = document.words
    return [[" ".join(words[a : b + 1]) for a, b in cluster] for cluster in document.clusters]


def refusal(path, format=None, **options):
    with pytest.raises(FormatError) as caught:
        read(path, format, **options)
    return caught.value


def counts(documents):
    """Documents, sentences, tokens, mentions, clusters and singletons."""
    sentences = [sentence for document in documents for sentence in document.sentences]
    sizes = [len(cluster) for document in documents for cluster in document.clusters]
    tokens = sum(map(len, sentences))
    return len(documents), len(sentences), tokens, sum(sizes), len(sizes), sizes.count(1)


def sales(count):
    """Other guidelines than the fixture's: only people, and no singletons."""
    things = ["bike", "boat", "shop", "oven", "mill"]
    return [
        Document(f"d{n}", [f"Mira sold her {things[n % 5]} in {n} .".split()], [[(0, 0), (2, 2)]])
        for n in range(count)
    ]
