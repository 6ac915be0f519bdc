import pytest
import tiny
from allennlp.common import Params
from allennlp.data import DatasetReader, Vocabulary
from allennlp.data.data_loaders import MultiProcessDataLoader
from reading import CORPORA, SAMPLES, saved

import coref_plugin.dataset_readers  # noqa: F401
from coref_plugin.errors import CorefError

QUESTIONS = CORPORA / "qbcoref"


def reader(name, **keys):
    return DatasetReader.from_params(Params({"type": name, **keys}))


def ids(reader, path):
    return [instance["documents"].metadata.id for instance in reader.read(str(path))]


@pytest.mark.parametrize(
    "name, folder, keys, sizes",
    [
        ("litbank", "litbank", {"fold": 9}, [2, 1, 1]),
        ("corefud", "gum", {}, [2, 1, 1]),
        ("corefud", "narc", {}, [2, 1, 1]),
        ("ontonotes", "ontonotes", {"language": "en"}, [2, 1, 1]),
        ("preco", "preco", {}, [4, 1, 1]),
        ("qbcoref", "qbcoref", {"fold": 4}, [6, 2, 2]),
        ("arrau", "arrau", {}, [1, 1, 1]),
        ("sara", "sara", {"fold": 6}, [5, 1, 1]),
        ("semeval", "semeval", {"language": "it"}, [1, 1, 1]),
    ],
)
def test_each_corpus_has_three_splits_of_unique_spans(name, folder, keys, sizes):
    paths = [f"{CORPORA / folder}#{split}" for split in ("train", "dev", "test")]
    splits = [list(reader(name, **keys).documents(path)) for path in paths]
    assert list(map(len, splits)) == sizes
    assert len({document.id for split in splits for document in split}) == sum(sizes)
    assert all(sum(map(len, d.clusters)) == len(d.mentions) for d in splits[0])
    assert len(ids(reader(name, num_documents=1, **keys), paths[0])) == 1


@pytest.mark.parametrize(
    "name", ["story.jsonl", "story.conll", "brat", "chains.tsv", "label_studio.json"]
)
def test_users_own_annotation(name):
    (instance,) = reader("coref_documents").read(str(SAMPLES / name))
    assert list(map(len, instance["documents"].metadata.clusters)) == [3, 2, 1]
    loss = tiny.model()([instance["documents"].metadata])["loss"]
    assert loss.requires_grad and loss.isfinite()


def test_a_larger_subset_holds_each_smaller_one():
    subsets = [ids(reader("qbcoref", num_documents=n), f"{QUESTIONS}#train") for n in range(7)]
    assert subsets == [subsets[-1][:n] for n in range(7)]
    reseeded = ids(reader("qbcoref", num_documents=6, seed=1), f"{QUESTIONS}#train")
    assert reseeded != subsets[-1] and sorted(reseeded) == sorted(subsets[-1])


def test_only_the_train_split_is_cut(tmp_path, caplog):
    one = reader("coref_documents", num_documents=1)
    for name in "train", "dev", "mine":
        saved(tmp_path, f"{name}.jsonl", '{"sentences": [["a"]]}\n' * 3)
    paths = "#train", "/train.jsonl", "/mine.jsonl#train", "#dev", "/dev.jsonl", "/mine.jsonl"
    assert [len(ids(one, f"{tmp_path}{path}")) for path in paths] == [1, 1, 1, 3, 3, 3]
    assert "mine.jsonl is read whole" in caplog.text


@pytest.mark.parametrize(
    "keys, path, message",
    [
        ({"num_documents": 7}, f"{QUESTIONS}#train", "only 6"),
        ({}, f"{QUESTIONS}#dve", "no split 'dve'"),
        ({"fold": 1}, f"{CORPORA}/gum#dev", "no folds"),
        ({}, f"{SAMPLES}/story.conll#dev", "no #dev split"),
    ],
)
def test_a_choice_that_cannot_be_met(keys, path, message):
    with pytest.raises(CorefError, match=message):
        ids(reader("coref_documents", **keys), path)


def test_exclude():
    without = reader("corefud", exclude=["GUM_fiction_*"])
    assert ids(without, f"{CORPORA}/gum#train") == ["GUM_conversation_kites"]


def test_workers_share_out_the_documents():
    questions, path = reader("qbcoref", num_documents=5), f"{QUESTIONS}#train"
    loader = MultiProcessDataLoader(questions, path, batch_size=2, num_workers=2, quiet=True)
    loader.index_with(Vocabulary())
    loaded = [document.id for batch in loader for document in batch["documents"]]
    assert sorted(loaded) == sorted(ids(questions, path))


def test_skip_bad_reads_on_and_no_columns_are_held(tmp_path):
    saved(tmp_path, "a.conll", "a 0)")
    saved(tmp_path, "b.conll", "b (0)")
    with pytest.raises(CorefError, match="skip_bad"):
        ids(reader("coref_documents"), tmp_path)
    (instance,) = reader("coref_documents", skip_bad=True).read(str(tmp_path))
    document = instance["documents"].metadata
    assert (document.id, document.columns) == ("b", None)
