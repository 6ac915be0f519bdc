import pytest
from parses import links, subject

SCENE = (
    "Tom/NNP/nsubj+1/PERSON sold/VBD Ann/NNP/dative-1/PERSON the/DT/det+1 mill/NN/dobj-3 "
    "for/IN/prep-4 the/DT/det+1 taxes/NNS/pobj-2"
)


@pytest.mark.parametrize(
    ("pronoun", "antecedent"),
    [("he", "Tom"), ("she", "Ann"), ("it", "the mill"), ("they", "the taxes")],
)
def test_a_pronoun_agrees(pronoun, antecedent):
    assert links("pronouns", SCENE, subject(f"{pronoun}/PRP")) == [(pronoun, antecedent)]


def test_a_subject_comes_before_an_object():
    parse = "Ann/NNP/nsubj+1/PERSON met/VBD Jane/NNP/dobj-1/PERSON"
    assert links("pronouns", parse, subject("she/PRP")) == [("she", "Ann")]


def test_subject_and_object_differ():
    assert links("pronouns", "Ann/NNP/nsubj+1/PERSON met/VBD her/PRP/dobj-1") == []


def test_a_cluster_keeps_the_gender_that_it_was_given():
    sentences = map(subject, ("the/DT cook/NN", "he/PRP", "she/PRP"))
    assert links("pronouns", *sentences) == [("he", "the cook")]


@pytest.mark.parametrize(
    ("phrase", "pronoun", "reach"),
    [("the/DT mill/NN", "it", 3), ("the/DT cook/NN", "he", 3), ("Tom/NNP", "he", 15)],
)
def test_reach(phrase, pronoun, reach):
    for gap, expected in (reach - 1, 1), (reach, 0):
        sentences = [subject(phrase), *["rained/VBD"] * gap, subject(f"{pronoun}/PRP")]
        assert len(links("pronouns", *sentences)) == expected


def test_i_takes_no_noun_and_has_no_limit():
    sentences = [subject("I/PRP"), *["rained/VBD"] * 30, subject("Tom/NNP"), subject("me/PRP")]
    assert links("pronouns", *sentences) == [("me", "I")]


def test_we_keeps_to_its_speaker():
    sentences = map(subject, ("we/PRP", "ours/PRP", "us/PRP"))
    assert links("pronouns", *sentences, speakers=["Ann", "Tom", "Ann"]) == [("us", "we")]
