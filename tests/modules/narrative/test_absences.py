import pytest

from coref_plugin.modules.narrative.absences import Absences


def cost(mention, idle, known=("Mr. Weston",), rest="", entities=300):
    absences = Absences()
    for each in known:
        absences.record(each.split(), [(0, len(each.split()) - 1)], [0])
    span, words = (0, len(mention.split()) - 1), f"{mention} {rest}".split()
    return absences.costs(words, [span], list(range(entities)), [idle] * entities)[0, 0].item()


@pytest.mark.parametrize("mention", ["her father", "Wiggins"])
def test_other_words_than_his_name_cost_more_the_longer_he_has_been_away(mention):
    assert [cost(mention, idle) for idle in (300, 600, 2400)] == [0, 2, 6]


def test_his_name_anywhere_in_the_segment_brings_him_back_and_so_may_a_pronoun():
    assert cost("her father", 2400, rest="met Weston") == 0
    assert cost("he", 2400) == 0


@pytest.mark.parametrize("known", [["Siemens"], ["the porter", "he"]])
def test_things_and_people_without_a_name_come_back_freely(known):
    assert cost("the other", 2400, known) == 0


def test_a_small_memory_costs_less():
    assert cost("her father", 600, entities=25) == 0.5
