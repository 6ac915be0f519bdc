"""The marks are the linker's choices, before the revision."""

import pytest
from revising import revised, strings


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        (
            "[1 The Bank of [2 Japan]] (BOJ) met. [1 It] waits. [3 The BOJ] said [3 it] must.",
            ["The Bank of Japan, It, The BOJ, it"],
        ),
        (
            "[1 The World Health Organization] ([2 WHO]) met. [2 WHO] waits.",
            ["The World Health Organization, WHO, WHO"],
        ),
        (
            "[1 Sales of [2 light-emitting diodes (LEDs)]] rose, as [3 LEDs] last.",
            ["light-emitting diodes (LEDs), LEDs"],
        ),
        (
            '[1 Ada Rey] (the "Tenant") rents. [2 The Tenant] pays.',
            ["Ada Rey, The Tenant"],
        ),
        ("[1 Acme, Inc.] grew, and [2 Acme's] staff left.", ["Acme, Inc., Acme's"]),
        ("[1 The Bank of Japan] ([2 BOJ]) met.", []),
        ("He saw [1 Paris] ([2 France]), and [2 France] was cold.", ["France, France"]),
        ("He saw [1 Austin] ([2 TX]), and [2 TX] was hot.", ["TX, TX"]),
        ("[1 The BOJ] is not [2 the Bank of Jersey] (BOJ).", []),
        ("[1 It] () is ([2 odd].", []),
    ],
)
def test_a_short_form_stands_for_what_it_was_defined_as(marked, expected):
    assert strings(revised(marked)) == expected


@pytest.mark.parametrize(
    ("between", "types", "is_one"),
    [
        (" (born", ["person"], True),
        (", better known as", ["person"], True),
        (" (1835 – 1910), known as", ["person"], True),
        (", born", ["person", "time"], False),
        (" is as famous as", ["person"], False),
        (" met a man known as", ["person"], False),
    ],
)
def test_a_second_name_is_the_same_persons(between, types, is_one):
    result = revised(f"[1 Ada Rey]{between} [2 May Holm], wrote.", types=types)
    assert strings(result) == ["Ada Rey, May Holm"] * is_one


def test_a_second_name_joins_a_mention_that_holds_both():
    result = revised("[1 Ada Rey, known as [2 May]], wrote. [2 She] sang.", types=["person"] * 2)
    assert strings(result) == ["Ada Rey, known as May, May, She"]


def test_a_second_name_is_not_that_of_a_place_in_passing():
    assert strings(revised("[1 A tower in [2 London]], known as [3 The Shard], rose.")) == []


def test_a_defined_term_is_nobodys_speech():
    assert revised('[1 Ada] sued [2 Acme Ltd] ("Acme") today.').quotations == []
