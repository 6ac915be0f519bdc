import pytest

from coref_plugin.text.names import best_name, names_of, proper_name


@pytest.mark.parametrize(
    ("mention", "language", "name"),
    [
        ("la doctora Ana Ruiz", "es", "Ana Ruiz"),
        ("el alcalde de Madrid", "es", ""),
        ("Ella", "es", ""),
        ("Jean de la Fontaine, un poète", "fr", "Jean de la Fontaine"),
        ("l'Italie", "fr", "Italie"),
        ("O'Neill", "fr", "O'Neill"),
        ("die Ärztin", "de", ""),
        ("Der Herr von nebenan", "de", ""),
        ("die SPD", "de", "SPD"),
        ("Anna Schmidt", "de", "Anna Schmidt"),
        ("Анна Петрова", "ru", "Анна Петрова"),
        ("철수는", "ko", ""),
    ],
)
def test_proper_names(mention, language, name):
    assert proper_name(mention, language) == name


def test_the_fullest_name_comes_first_and_a_genitive_is_no_fuller():
    assert names_of(["Berg", "hun", "Kari Bergs", "Berg", "Kari Berg"], "nb")[:2] == [
        "Kari Berg",
        "Berg",
    ]


def test_a_name_beats_a_description_which_beats_a_pronoun():
    assert best_name(["Sie", "die Ärztin", "Anna"], "de") == 2
    assert best_name(["Sie", "die Ärztin", "ihr"], "de") == 1
    assert best_name(["Sie", "ihr"], "de") == 0
