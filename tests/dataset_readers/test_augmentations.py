from random import Random

import pytest
import tiny
from allennlp.common import Params
from hypothesis import given, settings
from hypothesis import strategies as st

from coref_plugin.dataset_readers.antecedents import name_stranded_pronouns
from coref_plugin.dataset_readers.augmentations import Augmentation
from coref_plugin.dataset_readers.examples import Example
from coref_plugin.dataset_readers.new_subjects import NewSubject
from coref_plugin.document import Document
from coref_plugin.errors import CorefError
from coref_plugin.modules.supervision import Annotation


def example(text, *annotations, id="d"):
    sentences = [sentence.split() for sentence in text.split("|")]
    return Example(Document(id, sentences), [Annotation(clusters) for clusters in annotations])


def shown(example, annotation=0):
    words = example.document.words
    return [
        [" ".join(words[first : last + 1]) for first, last in cluster]
        for cluster in example.annotations[annotation].clusters
    ]


def apply(examples, seed=0, **keys):
    return list(Augmentation.from_params(Params(keys))(examples, Random(seed)))


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.integers(0, 1000), st.integers(1, 40))
def test_excerpts_keep_every_word_speaker_and_mention(seed, max_words):
    story = tiny.story(9, seed)
    whole = Example(story, [Annotation(story.clusters), Annotation(story.clusters[:1])])
    parts = apply([whole], seed, type="excerpts", min_words=1, max_words=max_words)
    assert [word for part in parts for word in part.document.words] == story.words
    assert [name for part in parts for name in part.document.speakers] == story.speakers
    for number in (0, 1):
        mentions = [text for part in parts for cluster in shown(part, number) for text in cluster]
        assert sorted(mentions) == sorted(sum(shown(whole, number), []))


def named(whole):
    part = whole.excerpt(1, 2)
    return name_stranded_pronouns(part, whole, len(whole.document.sentences[0]), Random(0))


def test_a_pronoun_that_is_cut_off_takes_its_antecedents_words_in_every_annotation():
    clusters = [[(0, 1), (6, 6), (8, 8)], [(8, 9)]]
    part = named(example("The mill burned . | Later , it lost its roof .", clusters, clusters[:1]))
    assert part.document.sentences == ["Later , the mill lost its roof .".split()]
    assert shown(part) == [["the mill", "its"], ["its roof"]]
    assert shown(part, 1) == [["the mill", "its"]]


@pytest.mark.parametrize(
    ("first_mention", "expected"), [((0, 1), "The mill"), ((0, 2), "The mill 's")]
)
def test_a_possessive_ending_is_marked_as_the_corpus_marks_it(first_mention, expected):
    clusters = [[(3, 4), (6, 6)], [(6, 7)], [first_mention]]
    part = named(example("A farm 's the mill . | Its roof fell .", clusters))
    assert part.document.words == "The mill 's roof fell .".split()
    assert shown(part) == [[expected], ["The mill 's roof"]]


def test_a_person_with_no_name_gets_one_of_the_right_gender():
    part = named(example("She ran . | Rain hit her .", [[(0, 0), (5, 5)]]))
    ((name,),) = shown(part)
    assert part.document.words == ["Rain", "hit", name, "."]
    assert (
        name.lower()
        in tiny.ROOT.joinpath("coref_plugin/text/english/word_lists/female_names.txt")
        .read_text()
        .lower()
        .replace(",", " ")
        .split()
    )


def test_joined_texts_share_no_entity():
    one = example("Mira hurt herself", [[(0, 0), (2, 2)]], id="one")
    other = example("Then Ada left", [[(1, 1)]], id="other")
    assert shown(one + other) == [["Mira", "herself"], ["Ada"]]
    assert {len(e) for seed in range(9) for e in apply([one, other], seed, type="join")} == {3, 6}


@pytest.mark.parametrize(("first", "second"), [("Mira", "mira"), ("I", "you")])
def test_texts_that_may_share_an_entity_are_not_joined(first, second):
    texts = [example(f"{word} left", [[(0, 0)]], id=word) for word in (first, second)]
    assert all(apply(texts, seed, type="join") == texts for seed in range(9))


@pytest.mark.parametrize(
    ("kind", "words"), [("lowercase", "“ mira ’s ”"), ("straight_quotes", '" Mira \'s "')]
)
def test_a_text_is_retyped_with_its_probability(kind, words):
    text = example("“ Mira ’s ”", [[(1, 2)]])
    assert apply([text], type=kind) == [example(words, [[(1, 2)]])]
    assert apply([text], type=kind, probability=0) == [text]


def test_speakers_are_dropped():
    story = tiny.story(2)
    (bare,) = apply([Example(story, [])], type="drop_speakers")
    assert bare.document.speakers is None and bare.document.words == story.words


def test_a_probability_above_one_is_refused():
    with pytest.raises(CorefError, match="from 0 to 1, not 30"):
        apply([], type="join", probability=30)


def test_a_new_subject_takes_over_the_later_pronouns():
    def story(name):
        sentences = [[name, "fixed", "his", "roof"], ["He", "held", "his", "ladder"]]
        return Example(Document("", sentences), [Annotation([[(n, n) for n in (0, 2, 4, 6)]])])

    found, *_ = NewSubject()([story("Tom"), story("Ivo")] * 5, Random(0))
    assert {found.document.words[0], found.document.words[4]} == {"Tom", "Ivo"}
    assert found.annotations[0].clusters == [[(0, 0), (2, 2)], [(4, 4), (6, 6)]]
