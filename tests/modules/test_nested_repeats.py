from coref_plugin.modules.nested_repeats import repeats


def test_only_the_worse_of_two_guesses_at_one_mention_goes():
    words = "Mr. Weston himself met Weston 's son".split()
    spans = [(0, 0), (0, 2), (1, 2), (2, 2), (4, 5), (4, 6)]
    assert repeats(words, spans, [0, 0, 0, 0, 0, 1], [1, 5, 2, 1, 3, 4]) == {0, 2}
