import numpy as np
import pytest

from coref_plugin.errors import CorefError
from coref_plugin.scoring.bootstrap import paired_bootstrap
from coref_plugin.scoring.counts import count_clusters

GOLD = [[(0, 0), (1, 1)]]
RIGHT, WRONG = count_clusters(GOLD, GOLD), count_clusters(GOLD, [[(2, 2), (3, 3)]])


def system(outcomes):
    return np.stack([RIGHT if outcome == "1" else WRONG for outcome in outcomes])


def test_a_system_does_not_beat_itself():
    test = paired_bootstrap(system("1010"), system("1010"))
    assert (test["gain"], test["low"], test["high"], test["p_value"]) == (0, 0, 0, 1)


def test_the_p_value_is_the_chance_of_missing_every_document_that_differs():
    test = paired_bootstrap(system("1111111100"), system("0001111100"), samples=40_000)
    assert test["gain"] == pytest.approx(0.3)
    assert test["p_value"] == pytest.approx(2 * 0.7**10, abs=0.005)
    assert (test["low"], test["high"]) == pytest.approx((0, 0.6))


def test_swapping_the_systems_mirrors_the_result():
    better, worse = system("1" * 15 + "0" * 5), system("1" * 5 + "0" * 15)
    up, down = paired_bootstrap(better, worse), paired_bootstrap(worse, better)
    assert up["p_value"] == down["p_value"] < 0.001
    assert up["low"] == pytest.approx(-down["high"])


@pytest.mark.parametrize(
    ("outcomes", "settings", "message"),
    [("1", {}, "at least two"), ("10", {"samples": 0}, "from 1"), ("10", {"seed": -1}, "seed")],
)
def test_impossible_tests_are_refused(outcomes, settings, message):
    with pytest.raises(CorefError, match=message):
        paired_bootstrap(system(outcomes), system(outcomes), **settings)
