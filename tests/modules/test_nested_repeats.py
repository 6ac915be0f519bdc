from coref_plugin.modules.nested_repeats import repeats, without_asides


def test_only_the_worse_of_two_guesses_at_one_mention_goes():
    words = "Mr. Weston himself met Weston 's son".split()
    spans = [(0, 0), (0, 2), (1, 2), (2, 2), (4, 5), (4, 6)]
    assert repeats(words, spans, [0, 0, 0, 0, 0, 1], [1, 5, 2, 1, 3, 4]) == {0, 2}


def test_a_name_is_linked_with_its_aside_or_without_but_a_list_is_another_mention():
    words = "Ann , a vet , met Bo , Cy and Di ( 9 )".split()
    spans = [(0, 0), (0, 3), (2, 3), (6, 6), (6, 10), (10, 10), (10, 13)]
    assert without_asides(words, spans, [1, 2, 1, 1, 2, 2, 1]) == [1, 2, 3, 4, 5]
