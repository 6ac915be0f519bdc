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
