import pytest

from coref_plugin.modules.names import Names

ENTITIES = [7, 9]


def heard(*uses, before="saw"):
    """Each use is a mention's text, its entity and a number of times."""
    names = Names()
    for text, entity, times in uses:
        words = [before, *text.split()]
        names.record(words, [(1, len(words) - 1)] * times, [entity] * times)
    return names


def votes(names, text):
    words = text.split()
    return names.votes(words, [(0, len(words) - 1)], ENTITIES)[0].tolist()


@pytest.mark.parametrize(("times", "expected"), [(2, [0, 0]), (3, [0, 1])])
def test_a_name_settles_at_its_third_use_and_then_counts_at_a_sentence_start(times, expected):
    assert votes(heard(("Mira", 9, times)), "Mira") == expected


def test_a_wrong_link_does_not_share_the_name_out():
    assert votes(heard(("Mira", 7, 3), ("Mira", 9, 20)), "Mira") == [0, 1]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Mr. Voss", [-1, -1]),
        ("Ivo Hale", [0, -1]),
        ("Hale", [0, -1]),
        ("Mira Voss", [-1, 0]),
        ("Mr. Hale", [1, 0]),
        ("the captain", [0, 0]),
    ],
)
def test_a_new_name_is_kept_from_the_owners_of_unrelated_ones(text, expected):
    names = heard(("Mr. Hale", 7, 3), ("Mira", 9, 3))
    words = ["saw", *text.split()]
    assert names.votes(words, [(1, len(words) - 1)], ENTITIES)[0].tolist() == expected


def test_a_capital_that_opens_a_sentence_makes_no_name():
    assert votes(heard(("She", 7, 5), before="."), "She") == [0, 0]


def test_a_pronoun_with_a_reverent_capital_is_no_name():
    assert votes(heard(("He", 7, 5), ("he", 9, 1)), "He") == [0, 0]


def test_an_evicted_entity_gives_up_its_names():
    names = heard(("Mira", 7, 9), ("Mira", 9, 3), ("Ivo", 7, 3))
    names.keep({9})
    assert (votes(names, "Mira"), votes(names, "Ivo")) == ([0, 1], [0, 0])
