import pytest

from coref_plugin.modules.quotes import QuoteTracker


@pytest.mark.parametrize(
    "text, turns",
    [
        ("“ a ” b | “ c ”", [1, 2, 3]),
        ('" a " b | " c "', [1, 2, 3]),
        ("„ a “ b | « c »", [1, 2, 3]),
        ("‘ a ’ b , ’ c", [1, 1, 2]),  # the first ’ is a possessive
        ("“ a . | “ b ” c", [1, 3, 4]),  # a speech of two paragraphs
        ("“ a ‘ b . ’ ” c", [1, 1, 2]),
        ('a . " | b | " c "', [0, 0, 1]),  # a stray closing mark does not turn the rest inside out
    ],
)
def test_turns_of_the_words(text, turns):
    tracker = QuoteTracker()
    sentences = [sentence.split() for sentence in text.split("|")]
    found = [turn for s in sentences for word, turn in zip(s, tracker.read(s)) if word.isalpha()]
    assert found == turns
