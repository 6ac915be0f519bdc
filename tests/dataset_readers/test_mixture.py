from collections import Counter

import pytest
from allennlp.common import Params
from allennlp.data import DataLoader

import coref_plugin.dataset_readers.mixture  # noqa: F401
from coref_plugin import formats
from coref_plugin.document import Document
from coref_plugin.errors import CorefError


@pytest.fixture
def paths(tmp_path):
    """Corpus "a" has 4 documents of ten words, and "b" has 36."""
    for name, count in (("a", 4), ("b", 36)):
        documents = [Document(f"{name}{n}", [["w"] * 10], [[(0, 0)]]) for n in range(count)]
        formats.write(documents, tmp_path / f"{name}.jsonl")
    return {name: str(tmp_path / f"{name}.jsonl") for name in "ab"}


def loader(paths, corpora, **keys):
    keys = {"type": "coref_mixture", "batch_words": 20, "batches_per_epoch": 20} | keys
    return DataLoader.from_params(Params({"corpora": corpora, **keys}), data_path=paths)


def ids(loader):
    return [document.id for batch in loader for document in batch["documents"]]


@pytest.mark.parametrize(
    ("corpora", "counts"),
    [
        ({"a": {}, "b": {}}, {"a": 10, "b": 30}),  # the square roots of their sizes
        ({"a": {"weight": 4}, "b": {"weight": 1}}, {"a": 32, "b": 8}),
    ],
)
def test_corpora_are_drawn_by_weight(paths, corpora, counts):
    assert Counter(id[0] for id in ids(loader(paths, corpora))) == counts


def test_a_corpus_is_used_up_before_it_starts_again(paths):
    batches = loader(paths, {"b": {}}, batches_per_epoch=9)
    assert len(set(ids(batches) + ids(batches))) == 36


def test_a_resumed_run_gets_the_batches_of_an_unbroken_one(paths):
    unbroken, resumed = (loader(paths, {"a": {}, "b": {}}) for _ in range(2))
    first, second = ids(unbroken), ids(unbroken)
    resumed.set_epoch(1)
    assert ids(resumed) == second != first


def test_entries_share_what_is_read_only_if_their_readers_agree(paths, monkeypatch):
    reads, read = [], formats.read
    monkeypatch.setattr(
        formats, "read", lambda *args, **keys: reads.append(1) or read(*args, **keys)
    )
    fewer = {"data": "a", "dataset_reader": {"exclude": ["a[123]"]}, "weight": 1}
    corpora = {"x": {"data": "a", "weight": 1}, "y": {"data": "a", "weight": 1}, "z": fewer}
    counts = Counter(ids(loader(paths, corpora, batches_per_epoch=6)))
    assert counts == {"a0": 6, "a1": 2, "a2": 2, "a3": 2}
    assert len(reads) == 2


def test_one_corpus_may_have_several_files_and_several_entries(paths):
    corpora = {"x": {"data": "both", "conventions": "x"}, "y": {"data": "both", "partial": True}}
    batches = list(loader({"both": list(paths.values())}, corpora, batches_per_epoch=40))
    labels = Counter((a.conventions, a.partial) for b in batches for (a,) in b["annotations"])
    assert labels == {("x", False): 40, (None, True): 40}


def test_a_parallel_annotation_borrows_the_singletons_that_it_does_not_contradict(tmp_path):
    words = ["Ivo , a cook , lost his hat .".split()]
    main = [[(0, 0), (2, 3), (6, 6)], [(6, 7)]]
    for name, clusters in (("main", main), ("twin", [[(0, 3), (6, 6)]])):
        formats.write([Document("d", words, clusters)], tmp_path / f"{name}.jsonl")
    paths = {name: str(tmp_path / f"{name}.jsonl") for name in ("main", "twin")}
    corpora = {"main": {"parallel": {"twin": {"conventions": "t", "singletons": False}}}}
    first, second = next(iter(loader(paths, corpora)))["annotations"][0]
    assert first.clusters == main
    assert (second.conventions, second.clusters) == ("t", [[(0, 3), (6, 6)], [(6, 7)]])


@pytest.mark.parametrize(
    ("corpora", "message"),
    [
        ({"c": {}}, "train_data_path has no 'c'; it has a, b"),
        ({"a": {"parallel": {"b": {}}}}, "b has no a0"),
        ({"a": {"weight": 0}}, "above 0"),
        ({"a": {"dataset_reader": {"exclude": ["a*"]}}}, "'a' has no words"),
    ],
)
def test_a_bad_mixture_is_named(paths, corpora, message):
    with pytest.raises(CorefError, match=message):
        loader(paths, corpora)
