import random

import pytest
from parses import clusters, label, subject

from coref_plugin.document import Document
from coref_plugin.errors import CorefError
from coref_plugin.rules.sieves import PRESETS, SIEVES, sieve
from coref_plugin.rules.teacher import Teacher

STORY = [
    subject(phrase)
    for phrase in ("Ann/NNP", "an/DT old/JJ mill/NN", "the/DT mill/NN", "Ann/NNP", "she/PRP")
]
COOK = ["Ann/NNP/nsubj+1/PERSON is/VBZ the/DT/det+1 cook/NN/attr-2", subject("she/PRP")]


def test_presets():
    assert len(PRESETS["all"]) == 10
    assert clusters(*STORY, sieves="1") == [["Ann", "Ann"]]
    assert clusters(*STORY, sieves="3") == [["Ann", "Ann", "she"], ["an old mill", "the mill"]]


def test_each_link_names_its_sieve_and_the_order_is_the_users():
    def made_by(**settings):
        return [link.sieve for link in label(*STORY, **settings)[1].links]

    assert made_by() == ["exact_string", "strict_head_a", "pronouns"]
    assert made_by(sieves=["strict_head_c", "exact_string"]) == ["strict_head_c"] * 2


def test_a_new_sieve_is_one_function():
    @sieve("mills_are_people")
    def everything(mention, antecedent, discourse):
        return (mention.text, antecedent.text) == ("the mill", "ann")

    try:
        assert clusters(*STORY, sieves=["mills_are_people"]) == [["Ann", "the mill"]]
        with pytest.raises(CorefError, match="registered already"):
            sieve("mills_are_people")(everything)
    finally:
        del SIEVES["mills_are_people"]


def test_post_processing_follows_the_conventions():
    assert clusters(*COOK) == [["Ann", "she"]]
    assert clusters(*COOK, conventions="gum") == [["Ann", "the cook", "she"]]
    assert clusters(*COOK, conventions="litbank", singletons=True) == [["Ann", "she"], ["the cook"]]


def test_litbank_marks_only_people_and_places():
    sentences = [subject(f"the/DT {noun}/NN") for noun in ("idea", "mill", "cook")]
    assert clusters(*sentences, conventions="litbank", singletons=True) == [
        ["the mill"],
        ["the cook"],
    ]


@pytest.mark.parametrize("saved", [b"zephyr\n", b"\xef\xbb\xbf# ours\r\n\r\nOona,\tZEPHYR \r\n"])
def test_a_word_list_grows_from_a_file(tmp_path, saved):
    sentences = subject("Zephyr/NNP", "ORG"), subject("she/PRP")
    (tmp_path / "names.txt").write_bytes(saved)
    assert clusters(*sentences) == []
    lists = {"female_names": tmp_path / "names.txt"}
    assert clusters(*sentences, word_lists=lists) == [["Zephyr", "she"]]


def test_a_bad_entry_is_named_with_its_line(tmp_path):
    (tmp_path / "more.txt").write_text("oz = ozite\nnarnia\n")
    with pytest.raises(CorefError, match="more.txt:2: demonyms takes 'place = word'"):
        Teacher(word_lists={"demonyms": tmp_path / "more.txt"})


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"sieves": "2"}, "no sieve '2'. The presets are 1, 3, all"),
        ({"conventions": "ace"}, "one of ontonotes, litbank, gum"),
        ({"word_lists": {"names": "x"}}, "no word list 'names'"),
        ({"pipeline": "en_core_web_xl"}, "python -m spacy download en_core_web_xl"),
        ({"pipeline": "blank:en"}, "with a tagger and a parser"),
    ],
)
def test_bad_settings_name_the_mend(settings, message):
    with pytest.raises(CorefError, match=message):
        Teacher(**settings).label(Document("d", [["Hello"]]))


def test_the_real_pipeline_keeps_words_and_sentences():
    pytest.importorskip("en_core_web_sm")
    sentences = [
        ["Mary", "came", "home", ".", "She", "slept", "."],
        [],
        ["I", "can't", "wake", "her"],
    ]
    labelled = Teacher().label(Document("d", sentences, clusters=[[(1, 1), (2, 2)]])).document
    assert labelled.sentences == sentences
    assert labelled.clusters == [[(0, 0), (4, 4), (10, 10)]]


@pytest.mark.parametrize("conventions", ["ontonotes", "litbank", "gum"])
def test_any_words_give_distinct_spans_within_sentences(conventions, monkeypatch):
    pytest.importorskip("en_core_web_sm")
    monkeypatch.setattr("coref_plugin.rules.parsing.PIECE_WORDS", 40)
    stock = [
        *"Ann Tom he she I you it the cook 's and , . \" “ ” ' said who is of".split(),
        "",
        " ",
    ]
    draw = random.Random(0)
    teacher = Teacher(conventions=conventions, singletons=True)
    for count in range(12):
        sentences = [draw.choices(stock, k=draw.randint(1, 25)) for _ in range(count)]
        sentence_of = [number for number, words in enumerate(sentences) for _ in words]
        found = teacher.label(Document("d", sentences)).document.clusters
        spans = [span for cluster in found for span in cluster]
        assert len(spans) == len(set(spans))
        assert all(a <= b and sentence_of[a] == sentence_of[b] for a, b in spans)
