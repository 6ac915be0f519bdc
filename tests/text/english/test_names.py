import re

import pytest

from coref_plugin.text.english.names import bare, is_proper, names_of
from coref_plugin.text.english.words import starts_sentence


def names(marked):
    """Those of the entity whose mentions are in braces."""
    found = enumerate(re.finditer(r"\{.*?\}", marked, re.DOTALL))
    spans = [(each.start() - 2 * n, each.end() - 2 * n - 2) for n, each in found]
    text = re.sub("[{}]", "", marked)
    return names_of([(text[start:end], starts_sentence(text, start)) for start, end in spans])


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("{Okafor} spoke. {She} is {Grace Okafor}, {the chair}.", ["Grace Okafor", "Okafor"]),
        ("{Grace Okafor, a pilot,} saw {Okafor's} map.", ["Grace Okafor", "Okafor"]),
        ("{President Ivo Hale} and {Ivo Hale}", ["Ivo Hale", "President Ivo Hale"]),
        ("Ask {Weston}, or {Mr. Weston}.", ["Mr. Weston", "Weston"]),
        ("{ANA}: I am {Ana}.", ["Ana"]),
        ("{Poor Harriet} wept, {my dear Harriet}.", ["Harriet"]),
        ("{The Bank of England} is {the BoE}.", ["Bank of England", "BoE"]),
        ("{IBM} or {International Business Machines}", ["International Business Machines", "IBM"]),
        ("{The mayor of Paris} left. {He} is {the Mayor}.", []),
        ("{Scientists} left. {They} ran. {I} did.", []),
        ("{Water} ran. {It} was cold.", []),
        ("{Siemens} grew. {The company} hired.", ["Siemens"]),
        ("Ask {Mr. Rey}, {Mr.} or {Mr. Rey '}.", ["Mr. Rey"]),
        ("Then {Ana and I} left. {We} ran.", []),
        ("{Ana Ruiz} <{ana@example.org}>", ["Ana Ruiz"]),
    ],
)
def test_the_fullest_name_comes_first_and_descriptions_are_none(marked, expected):
    assert names(marked) == expected


@pytest.mark.parametrize(
    ("before", "usual", "after", "expected"),
    [
        ([], "Emma", ["Emma Rey", "Isabella"], ["Emma Rey", "Emma"]),
        (["Grace Okafor"], "Ms. Okafor", [], ["Grace Okafor", "Ms. Okafor"]),
        ([], "Mr. Rey", ["Mr. John Rey"], ["Mr. Rey", "Mr. John Rey"]),
        ([], "Mrs. Rey", ["Miss Holt"] * 5, ["Mrs. Rey", "Miss Holt"]),
    ],
)
def test_in_a_book_a_rare_name_is_not_trusted(before, usual, after, expected):
    assert names_of([(name, False) for name in [*before, *[usual] * 100, *after]]) == expected


def test_one_wrong_link_does_not_name_a_main_character():
    marked = "Ask {Emma}. " * 30 + "Ask {Mr. John Hale Voss}, or {Emma Wood}."
    assert names(marked) == ["Emma Wood", "Emma", "Mr. John Hale Voss"]


@pytest.mark.parametrize(
    "phrase",
    [
        "the old of\ufb01ce",
        "the **old** office",
        "the *old* of**fi**ce",
        "the _old office",
        "the [old](https://example.org/a_b) office",
        "the old](x.md) office",
        "the old [office",
        "the\xa0old of-\nfice",
        "the old\n> office",
        "the old (red) office",
        "the old -LRB- red -RRB- office",
        "the old office -LSB- 1 -RSB-",
        "the old office -LRB-",
    ],
)
def test_a_name_is_free_of_the_layout_around_its_words(phrase):
    assert bare(phrase) == "the old office"


def test_an_asterisk_inside_a_word_is_no_emphasis():
    assert bare("*A*STAR*") == "A*STAR"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Guido van Rossum", True),
        ("the Bank of Japan", True),
        ("I saw |Bank of America", True),
        ("Friends of Ada", False),
        ("I saw |friends of Ada", False),
        ("the mayor of Paris", False),
        ("the King of the hill", False),
    ],
)
def test_a_proper_name_may_have_small_words_within_it(text, expected):
    plain = text.replace("|", "")
    assert is_proper(plain, (max(text.find("|"), 0), len(plain))) == expected
