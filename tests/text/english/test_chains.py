import pytest

from coref_plugin.text.english.chains import may_be_verb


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
