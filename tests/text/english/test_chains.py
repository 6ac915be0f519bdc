import pytest

from coref_plugin.text.english.chains import may_be_verb, name_confidences


@pytest.mark.parametrize(
    ("text", "word", "type", "expected"),
    [
        ("Ann sings, and loves it.", "sings", "event", True),
        ("We hope to design a car, but would it pay?", "design", "abstract", True),
        ("I want to show you around. It is fun.", "show", "abstract", True),
        ("We study how fear works, and why it lasts.", "fear", "abstract", False),
        ("We gave water a try, and it helped.", "water", "substance", False),
        ("We saw Woodstock, and loved it.", "Woodstock", "event", False),
    ],
)
def test_a_verb_is_no_name_for_a_later_it(text, word, type, expected):
    name, pronoun = text.index(word), text.lower().rindex(" it") + 1
    cluster = [(name, name + len(word)), (pronoun, pronoun + 2)]
    assert may_be_verb(text, cluster, type) == expected


@pytest.mark.parametrize(
    ("name", "pronoun", "expected"),
    [
        ("the old barn", "it", 1.0),
        ("the barn by the river", "it", 0.85),
        ("the woman by the river", "her", 1.0),
        ("the Royal Albert Hall", "it", 1.0),
    ],
)
def test_a_long_description_of_a_thing_is_less_sure(name, pronoun, expected):
    text = f"I saw {name}, and drew {pronoun}"
    cluster = [(6, 6 + len(name)), (len(text) - len(pronoun), len(text))]
    assert name_confidences(text, cluster, [1.0, 1.0]) == [1.0, expected]


@pytest.mark.parametrize(
    ("name", "mention", "expected"),
    [
        ("Mrs. Rey", "he", 0.0),
        ("Mrs. Rey", "Mr. Rey", 0.0),
        ("Sir Ivo Rey", "her", 0.0),
        ("Mrs. Rey", "she", 0.9),
        ("Dr. Rey", "he", 0.9),
        ("Queen Ada's son", "he", 0.9),
        ("King County", "it", 0.9),
    ],
)
def test_a_title_is_no_name_for_the_other_gender(name, mention, expected):
    text = f"{name} / {mention}"
    cluster = [(0, len(name)), (len(text) - len(mention), len(text))]
    assert name_confidences(text, cluster, [1.0, 0.9]) == [1.0, expected]
