from parses import links, subject

MILL = subject("the/DT mill/NN")
WITH_CLAUSE = "the/DT/det+1 mill/NN/nsubj+3 which/WDT/nsubj+1 burnt/VBD/relcl-2 fell/VBD"


def test_exact_string_ignores_case_and_distance():
    filler = [subject("the/DT dog/NN")] + ["rained/VBD"] * 50
    assert links("exact_string", subject("The/DT Mill/NN"), *filler, MILL) == [
        ("the mill", "The Mill")
    ]


def test_exact_string_allows_a_possessive_marker():
    parse = "the/DT/det+1 mill/NN/poss+2 's/POS/case-1 roof/NN/nsubj+1 fell/VBD"
    assert links("exact_string", MILL, parse) == [("the mill 's", "the mill")]


def test_exact_string_leaves_pronouns_and_indefinites():
    for phrase in ("he/PRP", "a/DT mill/NN"):
        assert links("exact_string", subject(phrase), subject(phrase)) == []


def test_bare_plurals_link_only_where_generics_do():
    cats = subject("cats/NNS")
    assert links("exact_string", cats, cats) == []
    assert links("exact_string", cats, cats, conventions="gum") == [("cats", "cats")]


def test_relaxed_string_cuts_at_a_wh_word():
    assert links("exact_string", WITH_CLAUSE, MILL) == []
    assert links("relaxed_string", WITH_CLAUSE, MILL) == [("the mill", "the mill which burnt")]


def test_relaxed_string_minds_case():
    assert links("relaxed_string", WITH_CLAUSE, subject("the/DT Mill/NN")) == []
