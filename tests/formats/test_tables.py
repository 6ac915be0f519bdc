"""Reading a table's column of text. tests/cli/test_tables.py has the writing."""

import pytest
from reading import read, refusal, saved

TEXTS = [("007", 'Mira said "hi",\r\nand left; fine'), ("8", "")]
CELL = '"Mira said ""hi"",\r\nand left; fine"'


def texts(path, **options):
    return [(document.id, document.text) for document in read(path, text_column="body", **options)]


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("above", ["", "\ufeff", "sep={}\n", "Tickets of May{}\n\n"])
def test_as_spreadsheets_save_it(tmp_path, separator, above):
    rows = [
        above.format(separator) + separator.join(["ID", " Body ", ""]),
        f"007{separator}{CELL}",
        "",
        "8",
    ]
    rows[-1] += separator
    assert texts(saved(tmp_path, "a.csv", "\r\n".join(rows))) == TEXTS


@pytest.mark.parametrize("first, second", [('"Hi" I said', "no"), ('"Hi', 'there"')])
def test_tsv_whose_quotation_marks_are_its_own(tmp_path, first, second):
    path = saved(tmp_path, "a.tsv", f"n\tbody\n1\t{first}\n2\t{second}\n")
    assert texts(path, id_column="n") == [("1", first), ("2", second)]


def test_a_blank_line_is_a_row_in_a_table_of_one_column(tmp_path):
    assert texts(saved(tmp_path, "a.csv", "body\na\n\nb\n\n")) == [
        ("0", "a"),
        ("1", ""),
        ("2", "b"),
    ]


def test_empty_rows_below_a_table_are_none_of_it(tmp_path):
    path = saved(tmp_path, "a.csv", "n,body\n,\n1,a\n,\n,\n")
    assert texts(path) == [("0", ""), ("1", "a")]


def test_json_lines_with_empty_and_missing_fields(tmp_path):
    path = saved(tmp_path, "a.jsonl", '{"body": "a", "id": 7}\n{"body": null}\n{}\n{"body": NaN}')
    assert texts(path) == [("7", "a"), ("1", ""), ("2", ""), ("3", "")]


@pytest.mark.parametrize(
    "name, text, line, cause",
    [
        ("a.csv", "id;text\n1;a", 1, "no column 'body'; found 'id', 'text'"),
        ("a.csv", 'id,body\n1,a\n2,"b\n3,c', 3, "do not pair up"),
        ("a.csv", 'id,body\n1,"a\nb"\n2,b,c', 4, "has 3 cells"),
        ("a.jsonl", '{"text": "a"}', None, "no column 'body'"),
        ("a.jsonl", '{"body": "a"}\n{"body": ["a"]}', 2, "must hold a text"),
        ("a.parquet", "id,body", None, "cannot be read as Parquet"),
    ],
)
def test_errors_name_the_line(tmp_path, name, text, line, cause):
    error = refusal(saved(tmp_path, name, text), text_column="body")
    assert error.line == line and cause in error.cause


def test_a_table_asks_for_its_column(tmp_path):
    assert "--text-column" in refusal(saved(tmp_path, "a.csv", "id,body\n1,a")).cause
