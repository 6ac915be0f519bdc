import pytest
from reading import saved

from coref_plugin import CorefError
from coref_plugin.formats.cast import read_cast
from coref_plugin.text.english.cast import Cast

CAST = Cast({"Emma": ["Miss Woodhouse", "Em"], "Mr. Weston": []})


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "Emma, Miss Woodhouse, Em\nMr. Weston"),
        ("a.txt", "\ufeff\r\nEmma\tMiss Woodhouse\tEm\r\n\r\nMr. Weston\t\t\r\n"),
        ("a.csv", "Emma;Miss Woodhouse;Em\n;;\nMr. Weston;;"),
        ("a.csv", "People\n\nName;Alias 1;Alias 2\nEmma;Miss Woodhouse;Em\nMr. Weston"),
        ("a.csv", 'name,aliases\nEmma,"Miss Woodhouse, Em"\nMr. Weston,'),
        ("a.csv", "id,name,type,aliases,n\n0,Emma,person,Miss Woodhouse; Em,9\n0,Mr. Weston,,,2"),
        ("a.json", '{"Emma": ["Miss Woodhouse", "Em"], "Mr. Weston": []}'),
    ],
)
def test_a_cast_as_people_save_it(tmp_path, name, content):
    assert repr(read_cast(saved(tmp_path, name, content))) == repr(CAST)


def test_an_alias_of_two_is_refused_with_its_line(tmp_path):
    with pytest.raises(CorefError, match=r"a.txt.*3.*'weston' to both 'Mr. Weston' and 'Anne'"):
        read_cast(saved(tmp_path, "a.txt", "Mr. Weston, Weston\n\nAnne, weston"))


@pytest.mark.parametrize(
    ("mention", "member"),
    [
        ("EMMA", "Emma"),
        ("Mr Weston 's", "Mr. Weston"),
        ("my dear Miss Woodhouse", "Emma"),
        ("Emma , who sat", "Emma"),
        ("Emma 's father", None),
        ("the father of Emma", None),
        ("Emma , Jane and Anne", None),
        ("Mrs. Weston", None),
        ("em", None),
    ],
)
def test_whom_a_mention_names(mention, member):
    assert CAST.member(mention.split()) == member


def test_an_alias_within_a_longer_name_is_no_occurrence():
    words = "Miss Woodhouse saw Emma Stone , Lady Emma and Em".split()
    assert list(CAST.occurrences(words)) == [(0, 1), (9, 9)]
