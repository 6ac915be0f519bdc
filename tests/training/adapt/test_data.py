from dataclasses import replace

import pytest
from reading import sales

from coref_plugin import CorefError, Document
from coref_plugin.training.adapt import data
from coref_plugin.training.adapt.history import History


def hold_out(documents):
    return data.split(documents, None, History(), seed=1)[:2]


def ids(documents):
    return {document.id for document in documents}


@pytest.mark.parametrize(("count", "held"), [(2, 1), (10, 2), (1000, 50)])
def test_the_split_loses_nothing_and_holds_out_annotated_documents(count, held):
    documents = [*sales(count), Document("bare", [["Hm"]])]
    train, dev = hold_out(documents)
    assert len(dev) == held and all(document.clusters for document in dev)
    assert sorted(d.id for d in train + dev) == sorted(d.id for d in documents)


def test_a_lone_document_is_cut_between_sentences():
    document = Document("d", [["Ada", "ran"]] * 5, [[(0, 0), (2, 2), (8, 8)], [(3, 3)]])
    (train,), (dev,) = hold_out([document])
    assert (len(train.sentences), train.clusters) == (4, [[(0, 0), (2, 2)], [(3, 3)]])
    assert (dev.sentences, dev.clusters) == ([["Ada", "ran"]], [[(0, 0)]])
    with pytest.raises(CorefError, match="too little annotation"):
        hold_out(sales(1))


def test_a_stray_singleton_or_long_span_does_not_set_the_rule():
    stray = Document("stray", [["word"] * 90], [[(0, 89)]])
    assert (data.marks_singletons([*sales(99), stray]), data.span_width([*sales(99), stray])) == (
        False,
        10,
    )
    assert (data.marks_singletons([stray]), data.span_width([stray])) == (True, 180)


@pytest.mark.parametrize("seed", range(5))
def test_a_later_round_never_scores_on_what_an_earlier_one_trained_on(seed):
    history, trained, held_out = History(), set(), set()
    for count in 10, 12, 40, 40:
        train, dev, history = data.split(sales(count)[::-1], None, history, seed + count)
        trained |= ids(train)
        assert held_out <= ids(dev) and not trained & ids(dev)
        held_out = ids(dev)
    assert len(held_out) == 8


def test_a_document_is_known_under_another_id_and_other_tokens(caplog):
    old, _, history = data.split(sales(5), None, History(), 1)
    again = replace(old[0], id="new", sentences=[["Mi", "ra", *old[0].words[1:]]])
    _, dev, _ = data.split(old, [again, sales(9)[8]], history, 1)
    assert ids(dev) == {"d8"} and "has trained on them: 1" in caplog.text
    with pytest.raises(CorefError, match="add new ones"):
        data.split(old, None, history, 1)


def test_a_document_that_was_cut_is_cut_again():
    lone = Document("d", [["Ada", "ran"]] * 4 + [["Bo", "sat"]], [[(0, 0), (2, 2)], [(8, 8)]])
    _, first, history = data.split([lone], None, History(), 1)
    assert data.split([*sales(3), lone], None, history, 2)[1] == first
