import pytest
from parses import links, subject

STRICT = ["strict_head_a", "strict_head_b", "strict_head_c"]


def linked(sieve, earlier, later, label=""):
    return bool(links(sieve, subject(earlier, label), subject(later, label)))


@pytest.mark.parametrize("sieve", STRICT)
def test_a_later_phrase_may_drop_a_modifier_but_not_add_one(sieve):
    assert linked(sieve, "an/DT old/JJ mill/NN", "the/DT mill/NN")
    assert not linked(sieve, "a/DT mill/NN", "the/DT old/JJ mill/NN")


@pytest.mark.parametrize("sieve", STRICT)
def test_an_indefinite_seeks_no_antecedent(sieve):
    assert not linked(sieve, "a/DT red/JJ mill/NN", "a/DT mill/NN")


@pytest.mark.parametrize("sieve", STRICT)
def test_a_phrase_is_not_one_inside_it(sieve):
    parse = "the/DT/det+1 mill/NN/nsubj+4 by/IN/prep-1 the/DT/det+1 mill/NN/pobj-2 fell/VBD"
    assert links(sieve, parse) == []


def test_b_does_without_compatible_modifiers():
    pair = "the/DT upper/JJ field/NN", "the/DT field/NN"
    assert [linked(sieve, *pair) for sieve in STRICT] == [False, True, False]


def test_c_does_without_word_inclusion():
    pair = "the/DT field/NN", "his/PRP$ field/NN"
    assert [linked(sieve, *pair) for sieve in STRICT] == [False, False, True]


@pytest.mark.parametrize(
    ("earlier", "later", "label", "expected"),
    [
        ("Gray/NNP", "Ann/NNP Gray/NNP", "PERSON", True),
        ("Jane/NNP Gray/NNP", "Ann/NNP Gray/NNP", "PERSON", False),
        ("Mr./NNP Gray/NNP", "Mrs./NNP Gray/NNP", "PERSON", False),
        ("Korea/NNP", "North/NNP Korea/NNP", "GPE", False),
        ("Grays/NNP", "two/CD Grays/NNP", "PERSON", False),
    ],
)
def test_proper_head(earlier, later, label, expected):
    assert linked("proper_head", earlier, later, label) is expected


def test_relaxed_head_finds_a_first_name_or_its_start():
    assert linked("relaxed_head", "Samuel/NNP Gray/NNP", "Samuel/NNP", "PERSON")
    assert linked("relaxed_head", "Samuel/NNP Gray/NNP", "Sam/NNP", "PERSON")
    assert not linked("relaxed_head", "Samuel/NNP Gray/NNP", "Samson/NNP", "PERSON")


def test_relaxed_head_needs_one_entity_label():
    sentences = subject("Gray/NNP Mills/NNP", "ORG"), subject("Gray/NNP", "PERSON")
    assert links("relaxed_head", *sentences) == []
