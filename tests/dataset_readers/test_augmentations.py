from random import Random

import pytest
import tiny
from allennlp.common import Params
from hypothesis import given, settings
from hypothesis import strategies as st

from coref_plugin.dataset_readers import coordinations, people, rivals  # noqa: F401 (they register)
from coref_plugin.dataset_readers.antecedents import name_stranded_pronouns
from coref_plugin.dataset_readers.augmentations import Augmentation
from coref_plugin.dataset_readers.examples import Example
from coref_plugin.dataset_readers.invented_people import _given_names, _words
from coref_plugin.dataset_readers.new_subjects import NewSubject
from coref_plugin.document import Document
from coref_plugin.errors import CorefError
from coref_plugin.modules.supervision import Annotation
from coref_plugin.text.english.given_names import gender_of_given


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
    return name_stranded_pronouns(part, whole, len(whole.document.sentences[0]), Random(0))[0]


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
    assert name in _given_names("female")


@pytest.mark.parametrize(
    ("text", "clusters", "kept"),
    [
        ("The mill burned . | It fell .", [[(0, 1), (4, 4)]], ["The mill fell ."]),
        ("Some of it burned . | It fell .", [[(0, 2), (5, 5)]], []),
        ("The mill burned . | It rained .", [[(0, 1)], [(4, 4)]], ["It rained ."]),
    ],
)
def test_an_excerpt_is_dropped_only_if_the_cut_leaves_a_pronoun_without_a_name(
    text, clusters, kept
):
    keys = {"type": "excerpts", "min_words": 1, "max_words": 1, "name_pronouns": True}
    assert len(apply([example(text, clusters)], **keys)) == 2
    _, *later = apply([example(text, clusters)], drop_stranded=True, **keys)
    assert [" ".join(part.document.words) for part in later] == kept


def test_dropping_stranded_pronouns_without_naming_them_is_refused():
    with pytest.raises(CorefError, match="drop_stranded needs name_pronouns"):
        apply([], type="excerpts", min_words=1, max_words=9, drop_stranded=True)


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


def typed(text, clusters, type="person"):
    types = {span: type for cluster in clusters for span in cluster}
    return Example(example(text).document, [Annotation(clusters, types=types)])


def gender(phrase):
    words, found = phrase.lower().split(), set()
    for name, own in (("female", "she her herself mrs. ms. miss"), ("male", "he him his mr.")):
        known = {*own.split(), *map(str.lower, _given_names(name)), *_words(f"{name}_nouns")}
        found |= {name} if known.intersection(words[:1] if words[0] != "the" else words) else set()
    return found


def test_a_recast_person_has_pronouns_that_fit_the_new_name():
    text = typed("Mira fed her cat | It bit her", [[(0, 0), (2, 2), (6, 6)]])
    seen = set()
    for each in apply([text], type="recast", copies=40):
        ((name, *pronouns),) = shown(each)
        assert gender(pronouns[0]) <= gender(name)
        seen.add(tuple(pronouns))
    assert seen == {("her", "her"), ("his", "him")}


def test_nobody_is_recast_where_a_pronoun_is_unmarked():
    text = typed("Mira fed her cat", [[(0, 0)]])
    assert apply([text], type="recast") == [text]


def test_with_crossed_genders_only_gender_tells_who_is_meant():
    text = typed("Tom met Ivo | He lost his hat", [[(0, 0), (3, 3), (5, 5)], [(2, 2)]])
    antecedents = set()
    for each in apply([text], type="crossed_genders", copies=40):
        (other,), (name, *pronouns) = sorted(shown(each), key=len)
        assert pronouns in (["He", "his"], ["She", "her"])
        assert gender(pronouns[0]) <= gender(name) and gender(other) - gender(pronouns[0])
        antecedents.add(" ".join(each.document.words).startswith(name))
    assert antecedents == {True, False}


def test_a_coordination_is_the_antecedent_and_each_part_a_singleton():
    text = typed("The guests left | They were tired", [[(0, 1), (3, 3)]])
    (found,) = apply([text], type="coordination")
    (both, they), (one,), (other,) = shown(found)
    assert (both, they) == (f"{one} and {other}", "They")


@pytest.mark.parametrize("kind", ["crossed_genders", "coordination"])
def test_an_example_that_does_not_suit_is_left_out(kind):
    assert apply([typed("Mira hurt herself", [[(0, 0), (2, 2)]])], type=kind, copies=3) == []


@pytest.mark.parametrize("seed", range(6))
def test_same_gender_leaves_nothing_that_tells_two_people_apart(seed):
    text = "Anne Frank met Peter . | She gave him her pen , and Peter thanked her ."
    (changed,) = apply([example(text, [[(0, 1), (5, 5)]])], seed, type="same_gender")
    words = changed.document.words
    gender = gender_of_given(words[0])
    assert gender and gender_of_given(words[3]) == gender
    assert words[1] == "Frank" and words[0] != words[3] == words[12]
    pronouns = {"female": "She her her her", "male": "He him his him"}[gender]
    assert [words[index] for index in (5, 7, 8, 14)] == pronouns.split()


def test_same_gender_goes_by_the_nouns():
    texts = "Anne met Peter , her brother .", "Anne met Peter , her brother , and his wife ."
    examples = [example(text, []) for text in (*texts, "Anne knew that she had met Peter .")]
    found = apply(examples, type="same_gender", copies=4)
    assert [each.document.words[4:] for each in found] == [["his", "brother", "."]] * 4


@pytest.mark.parametrize(
    ("second", "name", "expected"),
    [
        ("Tom Hale left .", (0, 1), "He left ."),
        ("Then , Hale was gone .", (2, 2), "Then , he was gone ."),
        ("A dog barked at Hale .", (4, 4), "A dog barked at him ."),
        ("Hale 's dog barked .", (0, 1), "His dog barked ."),
        ("Hale 's dog barked .", (0, 0), "His dog barked ."),
        ("Hale and a dog left .", (0, 0), None),
        ("The young Hale left .", (2, 2), None),
    ],
)
def test_a_later_name_becomes_a_pronoun_of_its_case(second, name, expected):
    later = (name[0] + 5, name[1] + 5)
    given = example(f"Tom Hale met Peter . | {second}", [[(0, 1), later], [(3, 3)]])
    found = apply([given], type="pronoun_for_name")
    assert [" ".join(e.document.sentences[1]) for e in found] == ([expected] if expected else [])
    assert all(shown(each)[0][1].lower() in ("he", "him", "his") for each in found)


def test_a_name_stays_if_gender_would_tell_the_pronouns_antecedent():
    given = example("Tom met Anne . | Tom left .", [[(0, 0), (4, 4)], [(2, 2)]])
    assert apply([given], type="pronoun_for_name") == []
