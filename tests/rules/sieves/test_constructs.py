import pytest
from parses import links, subject


@pytest.mark.parametrize(
    ("sentences", "link"),
    [
        (["Ann/NNP/nsubj+4/PERSON , a/DT/det+1 cook/NN/appos-3 left/VBD"], ("a cook", "Ann")),
        (["Ann/NNP/nsubj+1/PERSON is/VBZ a/DT/det+1 cook/NN/attr-2"], ("a cook", "Ann")),
        (["actress/NN/compound+1 Ann/NNP/nsubj+1/PERSON left/VBD"], ("actress", "actress Ann")),
        (["men/NNS/nsubj+3 who/WP/nsubj+1 ran/VBD/relcl-2 won/VBD"], ("who", "men who ran")),
        (
            [subject("Royal/NNP Tea/NNP Board/NNP", "ORG"), subject("the/DT RTB/NNP", "ORG")],
            ("the RTB", "Royal Tea Board"),
        ),
        ([subject("France/NNP"), subject("the/DT French/NNP")], ("the French", "France")),
        ([subject("Ore./NNP"), subject("Oregon/NNP")], ("Oregon", "Ore.")),
    ],
)
def test_each_construct_links(sentences, link):
    assert links("precise_constructs", *sentences, conventions="gum") == [link]


@pytest.mark.parametrize(
    "sentences",
    [
        ["That/DT/nsubj+1 is/VBZ me/PRP/attr-1"],
        ["Paris/NNP/nsubj+3/GPE , Texas/NNP/appos-2/GPE grew/VBD"],
        ["Ann/NNP/nsubj+1/PERSON is/VBZ not/RB/neg-1 a/DT/det+1 cook/NN/attr-3"],
        ["Ann/NNP/nsubj+1/PERSON is/VBZ the/DT/det+1 king/NN/attr-2"],
        [subject("Royal/NNP Tea/NNP Board/NNP", "ORG"), subject("RBT/NNP", "ORG")],
    ],
)
def test_lookalikes_do_not(sentences):
    assert links("precise_constructs", *sentences, conventions="gum") == []
