import pytest
from parses import discourse, mentions, subject

ANN_THE_COOK = (
    "Ann/NNP/nsubj+5/PERSON ,/,/punct-1 the/DT/det+1 cook/NN/appos-3 ,/,/punct-4 left/VBD"
)
POSSESSIVE = "Ann/NNP/poss+2/PERSON 's/POS/case-1 dog/NN/nsubj+1 barked/VBD"


def test_a_phrase_takes_in_its_modifiers():
    parse = "the/DT/det+1 roof/NN/nsubj+4 of/IN/prep-1 his/PRP$/poss+1 barn/NN/pobj-2 fell/VBD"
    assert mentions(parse) == ["the roof of his barn", "his barn", "his"]


def test_a_coordination_gives_the_whole_and_each_conjunct():
    parse = "Ann/NNP/nsubj+3/PERSON and/CC/cc-1 Tom/NNP/conj-2/PERSON left/VBD"
    assert mentions(parse) == ["Ann and Tom", "Ann", "Tom"]


@pytest.mark.parametrize(
    ("parse", "ontonotes", "litbank"),
    [
        (ANN_THE_COOK, ["Ann , the cook", "the cook"], ["Ann", "the cook"]),
        (POSSESSIVE, ["Ann 's dog", "Ann 's"], ["Ann 's dog", "Ann"]),
    ],
)
def test_conventions_set_the_edges(parse, ontonotes, litbank):
    assert mentions(parse) == ontonotes
    assert mentions(parse, conventions="litbank") == litbank


@pytest.mark.parametrize(
    "parse",
    [
        "It/PRP/nsubj+1 is/VBZ clear/JJ/acomp-1 that/IN/mark+2 we/PRP/nsubj+1 won/VBD/ccomp-4",
        "It/PRP/nsubj+1 seems/VBZ we/PRP/nsubj+1 won/VBD/ccomp-2",
        "It/PRP/nsubj+1 turns/VBZ out/RP/prt-1 we/PRP/nsubj+1 won/VBD/ccomp-3",
        "It/PRP/nsubjpass+2 is/VBZ/auxpass+1 known/VBN we/PRP/nsubj+1 won/VBD/ccomp-2",
        "um/NN/intj+2 we/PRP/nsubj+1 won/VBD",
    ],
)
def test_pleonastic_it_and_fillers_are_no_mentions(parse):
    assert mentions(parse, conventions="gum") == ["we"]


def test_a_referring_it_stays():
    assert mentions("It/PRP/nsubj+1 is/VBZ red/JJ/acomp-1") == ["It"]


@pytest.mark.parametrize(
    ("parse", "phrase"),
    [
        (subject("every/DT child/NN"), "every child"),
        (subject("water/NN"), "water"),
        (subject("cold/JJ water/NN"), "cold water"),
        (subject("ten/CD percent/NN"), "ten percent"),
        (subject("French/NNP"), "French"),
        (subject("U.S./NNP"), "U.S."),
        ("two/CD/nsubj+3 of/IN/prep-1 cats/NNS/pobj-1 left/VBD", "cats"),
    ],
)
def test_the_ontonotes_filters_can_be_switched_off(parse, phrase):
    assert mentions(parse) == []
    assert mentions(parse, conventions="gum") == [phrase]


@pytest.mark.parametrize(
    ("phrase", "label", "expected"),
    [
        ("she/PRP", "", ("pronoun", "singular", "female", "animate")),
        ("the/DT men/NNS", "", ("nominal", "plural", "male", "animate")),
        ("the/DT mill/NN", "", ("nominal", "singular", "", "inanimate")),
        ("Mrs./NNP John/NNP Gray/NNP", "PERSON", ("proper", "singular", "female", "animate")),
        ("Emma/NNP", "ORG", ("proper", "singular", "female", "animate")),
        ("Acme/NNP Corp./NNP", "ORG", ("proper", "", "", "inanimate")),
    ],
)
def test_attributes(phrase, label, expected):
    (found,) = discourse(subject(phrase, label)).mentions
    assert (found.kind, found.number, found.gender, found.animacy) == expected


def test_a_company_suffix_is_not_the_head():
    assert discourse(subject("Acme/NNP Corp./NNP", "ORG")).mentions[0].head.text == "Acme"


def test_clusters_clash_only_if_each_has_a_value_that_the_other_lacks():
    phrases = ("he/PRP", "she/PRP", "the/DT cook/NN", "Ann/NNP")
    he, she, cook, ann = discourse(*map(subject, phrases)).mentions
    assert not he.cluster.agrees(she.cluster)
    assert he.cluster.agrees(cook.cluster)
    he.cluster.merge(ann.cluster)
    assert he.cluster.agrees(she.cluster)
    assert he.cluster.representative is ann
