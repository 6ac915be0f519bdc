import pytest
from reading import ids, only, refusal, saved

from coref_plugin import formats
from coref_plugin.document import Document

SENTENCES = [["Mira", "won", "#1", "#", "7"], ["(", "She", "-", "smiled", ")"]]
CELLS = [["(0)", "-", "(1", "-", "1)"], ["-", "(0)", "-", "-", "-"]]
CLUSTERS = [[(0, 0), (6, 6)], [(2, 4)]]


def table(layout, between="\n"):
    return between.join(
        "".join(layout.format(n=n, word=w, cell=c) + "\n" for n, (w, c) in enumerate(zip(*pair)))
        for pair in zip(SENTENCES, CELLS)
    )


@pytest.mark.parametrize("separator", ["\t", " ", "    ", "\t\t", " \t"])
@pytest.mark.parametrize(
    "layout",
    [
        "{word} {cell}",
        "{word} NN {cell}",
        "{n} {word} {cell}",
        "{n} {word} lemma NN _ _ {cell}",
        "d {n} {word} {cell}",
        "d 0 {n} {word} {cell}",
        "7 0 {n} {word} {cell}",
        "d 0 0 {word} - - - - - - * {cell}",
        "d 0 {n} {word} - - - - - - * * (V*) {cell} ",
    ],
)
def test_any_number_of_columns(tmp_path, layout, separator):
    document = only(saved(tmp_path, "a.conll", table(layout.replace(" ", separator))))
    assert document == Document("a", SENTENCES, CLUSTERS)


@pytest.mark.parametrize("layout", ["{word}\t{cell}", "d\t0\t{n}\t{word}\tNN\t{cell}"])
def test_an_empty_last_cell_is_no_mention(tmp_path, layout):
    text = table(layout).replace("\t-\n", "\t\n")
    assert only(saved(tmp_path, "a.conll", text)) == Document("a", SENTENCES, CLUSTERS)


def test_word_numbers_stand_in_for_lost_blank_lines(tmp_path):
    text = table("d 0 {n} {word} {cell}", between="")
    assert only(saved(tmp_path, "a.conll", text)).sentences == SENTENCES


def test_spaces_and_a_tab_in_one_row(tmp_path):
    text = "# a remark\n" + table("d 0 {n} {word} - *\t{cell}")
    assert only(saved(tmp_path, "a.conll", text)) == Document("a", SENTENCES, CLUSTERS)


def test_tabs_let_a_word_hold_a_space(tmp_path):
    document = only(saved(tmp_path, "a.conll", "New York\t(0)\nsleeps\t-\n"))
    assert document.words == ["New York", "sleeps"]


def test_each_entity_has_its_own_stack(tmp_path):
    text = "a (0\nb (1|(0\nc 0)\nd 0)\ne 1)(person-2-Ivo)\n"
    clusters = only(saved(tmp_path, "a.conll", text)).clusters
    assert clusters == [[(0, 3), (1, 2)], [(1, 4)], [(4, 4)]]


def test_ids_from_each_kind_of_header(tmp_path):
    headers = ["(a); part 000", "(a); part 2", "(b); ", "c", "", "(nw/x/00/x_0001); part 000"]
    text = "".join(f"# Begin document {header}\nword -\n" for header in headers)
    expected = ["a", "a_2", "b", "c", "file_4", "nw/x/00/x_0001_0"]
    assert ids(saved(tmp_path, "file.conll", text)) == expected


@pytest.mark.parametrize(
    "text, line, cause",
    [
        ("a -\nb (0\nc -\n", 2, "never closed"),
        ("a (0\n\nb 1)\n", 3, "never opened"),
        ("#begin document a\na (0\n#end document\n#begin document b\nb 0)\n", 2, "never closed"),
        ("a (0)\nb NN\n", 2, "last column"),
        ("a - -\nb (0) -\n", 2, "not in column 2"),
        ("d 0 0 a -\nd 0 1 b -\nc -\n", 3, "other rows"),
        ("d,0,0,Mira,(0)\nd,0,1,ran,-\n", 1, "tabs or spaces"),
        ("#begin document a\na -\n#end document\nb (0)\n", 4, "outside"),
        ("d a -\nd b -\n" * 2, 1, "column 1 does not hold words"),
        ("d 0 0 0 a -\nd 0 0 1 b -\n" * 2, 1, "column 4 does not hold words"),
        ("d 0 0 [WORD] (0)\n", 1, "skeleton"),
        ("a (0\n" * 2000, 1001, "limit of 1,000"),
    ],
)
def test_errors_name_the_line(tmp_path, text, line, cause):
    path = saved(tmp_path, "a.conll", text)
    error = refusal(path)
    assert str(error).startswith(f"{path}:{line}: ") and cause in error.cause


def test_written_rows(tmp_path):
    clusters = [[(0, 0)], [(0, 1)]]
    document = Document("bc/x/00/x_0001_2", [["my", "boat"]], clusters, ["Ivo", ""], genre="bc")
    formats.write([document], tmp_path / "a.conll")
    assert (tmp_path / "a.conll").read_text() == (
        "#begin document (bc/x/00/x_0001); part 002\n"
        "bc/x/00/x_0001\t2\t0\tmy\tXX\t-\t-\t-\t-\tIvo\t*\t(1|(0)\n"
        "bc/x/00/x_0001\t2\t1\tboat\tXX\t-\t-\t-\t-\t-\t*\t1)\n"
        "\n#end document\n"
    )


@pytest.mark.parametrize(
    "cells",
    [
        ["(1|(0)", "1", "1|(2", "1)|2)"],
        ["(1_(0)", "-", "(2", "2)_1)"],
        ["(0)_(1", "1", "1_(2", "1),2)"],
        ["(1 (0)", "-", "(2|-", "2) 1)"],
    ],
)
def test_other_ways_to_join_brackets_and_to_mark_the_inside(tmp_path, cells):
    text = "".join(f"{n}\tw{n}\t_\t{cell}\n" for n, cell in enumerate(cells, 1))
    clusters = only(saved(tmp_path, "a.conll", text)).clusters
    assert sorted(clusters) == [[(0, 0)], [(0, 3)], [(2, 3)]]


def test_a_label_keeps_its_underscore(tmp_path):
    assert only(saved(tmp_path, "a.conll", "a (1_2)\nb (1_3)\nc (1_2)")).clusters == [
        [(0, 0), (2, 2)],
        [(1, 1)],
    ]


def test_a_bare_number_outside_its_mention_is_refused(tmp_path):
    assert refusal(saved(tmp_path, "a.conll", "a (3)\nb 3\n")).line == 2


@pytest.mark.parametrize("prefix", ["", "d 0 "])
@pytest.mark.parametrize(
    "whole, part, span", [("-", "(0", (2, 3)), ("(0", "-", (1, 3)), ("(0", "(0", (2, 3))]
)
def test_multiword_tokens_and_empty_nodes_are_not_words(tmp_path, prefix, whole, part, span):
    rows = ["1 Va -", "1.1 _ (1)", f"2-3 au {whole}", "2 à -", f"3 le {part}", "4 port 0)"]
    document = only(saved(tmp_path, "a.conll", "".join(f"{prefix}{row}\n" for row in rows)))
    assert (document.sentences, document.clusters) == ([["Va", "à", "le", "port"]], [[span]])
