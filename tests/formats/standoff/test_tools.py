"""Exports of brat, INCEpTION and Label Studio. Each sample holds the same labelled story."""

import json

import pytest
from reading import SAMPLES, only, refusal, saved, strings

STORY = [[(2, 6), (15, 18), (35, 38)], [(15, 22), (24, 26)], [(42, 46)]]
SAME_STORY = [
    "story.jsonl",
    "brat",
    "brat/story.txt",
    "chains.tsv",
    "relations.tsv",
    "label_studio.json",
]


@pytest.mark.parametrize("name", SAME_STORY)
def test_each_tool_gives_the_same_spans_after_an_emoji(name):
    document = only(SAMPLES / name)
    assert document.char_clusters == STORY
    assert document.text.replace("\n", " ") == "🙂 Mira/Ivo fed her cat. It thanked her in Oslo."
    assert strings(document) == [["Mira", "her", "her"], ["her cat", "It"], ["Oslo"]]


@pytest.mark.parametrize(
    "name, relation",
    [("brat", "located_in"), ("relations.tsv", "Located_In"), ("label_studio.json", "Located in")],
)
def test_other_relations_link_only_when_named(name, relation, caplog):
    only(SAMPLES / name)
    assert "relations ignored (see --relation): 1" in caplog.text
    assert ["It", "Oslo"] in strings(only(SAMPLES / name, relations=[relation]))


def brat(folder, text, annotation):
    saved(folder, "a.txt", text)
    return saved(folder, "a.ann", annotation)


@pytest.mark.parametrize(
    "text, start",
    [
        ("Hi\r\nMira", 4),
        ("Hi\r\nMira", 3),
        ("Hi\nMira", 4),
        ("\ufeffHi Mira", 4),
        ("🙂🙂 Mira ran", 5),
    ],
)
def test_brat_offsets_however_they_were_counted(tmp_path, text, start):
    path = brat(tmp_path, text, f"T1\tPerson {start} {start + 4}\tMira\n")
    assert strings(only(path)) == [["Mira"]]


def test_brat_span_over_a_line_end(tmp_path):
    path = brat(tmp_path, "the old\nmill", "T1\tPlace 0 7;8 12\tthe old mill\n")
    assert only(path).clusters == [[(0, 2)]]


def test_numbered_labels_are_clusters_where_there_is_no_relation(tmp_path):
    spans = "T1\tEntity-1 0 1\ta\nT2\tEntity-2 2 3\tb\nT3\tEntity-1 4 5\tc\n"
    assert strings(only(brat(tmp_path, "a b c", spans))) == [["a", "c"], ["b"]]
    linked = spans + "R1\tCoref Arg1:T1 Arg2:T2\nR2\tBridging_anaphor Arg1:T3 Arg2:T2\n"
    assert strings(only(brat(tmp_path, "a b c", linked))) == [["a", "b"], ["c"]]


@pytest.mark.parametrize(
    "row, cause",
    [
        ("T2\tPerson 0 4\tOdile", "'Mira', not 'Odile'"),
        ("T1\tPerson 0 4\tMira", "used twice"),
        ("T2\tPerson four", "offsets"),
        ("R1\tCoref Arg1:T1 Arg2:T9", "T9"),
        ("hello", "not a brat annotation"),
    ],
)
def test_brat_errors_name_the_line(tmp_path, row, cause):
    error = refusal(brat(tmp_path, "Mira ran", f"T1\tPerson 0 4\tMira\n{row}\n"))
    assert error.line == 2 and cause in error.cause


def test_brat_without_its_text(tmp_path):
    assert "a.txt beside" in refusal(saved(tmp_path, "a.ann", "")).cause


HEADER = "#FORMAT=WebAnno TSV 3.2\n#T_CH=webanno.custom.Link|referenceType|referenceRelation\n\n\n"


def test_webanno_text_of_several_lines_with_escapes(tmp_path):
    body = (
        "#Text=a\\\\b\\r\n#Text=x_y 🙂z\n"
        "1-1\t0-3\ta\\b\t*[1]\t*->1-1\n"
        "1-2\t5-8\tx\\_y\t_\t_\n"
        "1-3\t9-12\t🙂z\t_\t_\n"
        "1-3.1\t11-12\tz\t*[1]\t*->1-2\n"
    )
    document = only(saved(tmp_path, "a.tsv", HEADER + body))
    assert document.text == "a\\b\r\nx_y 🙂z"
    assert strings(document) == [["a\\b", "z"]]


@pytest.mark.parametrize(
    "row, cause",
    [
        ("1-2\t2-3\tb\t_", "declares 5 columns"),
        ("1-2\t0-1\tb\t_\t_", "before the last one ends"),
        ("1-1.1\t0-2\tb\t_\t_", "not within the token"),
        ("1-2\t2-3\tb\t*[1]\t*", "chain's link"),
        ("1-2\t999999999998-999999999999\tb\t_\t_", "limit"),
    ],
)
def test_webanno_errors_name_the_line(tmp_path, row, cause):
    error = refusal(saved(tmp_path, "a.tsv", f"{HEADER}1-1\t0-1\ta\t_\t_\n{row}\n"))
    assert error.line == 6 and cause in error.cause


def region(start, end, **value):
    return {
        "id": "r",
        "from_name": "label",
        "to_name": "text",
        "value": {"start": start, "end": end, **value},
    }


def export(folder, annotations, text="Mira met Ivo"):
    tasks = [{"id": 4, "data": {"text": text}, "annotations": annotations}]
    return saved(folder, "a.json", "\n" + json.dumps(tasks))


def test_label_studio_takes_the_ground_truth_or_else_the_latest(tmp_path):
    early = {"result": [region(0, 4)], "updated_at": "2024-01-01"}
    late = {"result": [region(9, 12)], "updated_at": "2024-02-01"}
    assert strings(only(export(tmp_path, [late, early]))) == [["Ivo"]]
    assert strings(only(export(tmp_path, [late, early | {"ground_truth": True}]))) == [["Mira"]]


def test_label_studio_offsets_in_utf16_units(tmp_path):
    path = export(tmp_path, [{"result": [region(3, 11, text="old\\nmill")]}], "🙂 old\nmill stood")
    assert strings(only(path)) == [["old mill"]]


def test_label_studio_target_storage(tmp_path):
    value = {"id": 1, "result": [region(0, 4)], "task": {"id": 4, "data": {"text": "Mira ran"}}}
    document = only(saved(tmp_path, "4.json", json.dumps(value)))
    assert (document.id, document.clusters) == ("4", [[(0, 0)]])


def test_label_studio_json_min_names_the_export_to_use():
    cause = refusal(SAMPLES / "label_studio_min.json").cause
    assert "JSON-MIN" in cause and "no relations" in cause and '"JSON"' in cause


@pytest.mark.parametrize(
    "result, text, cause",
    [
        (region(0, 4, text="Odile"), "Mira", "not 'Odile'"),
        (region("0", "0", startOffset=0), "Mira", "<Paragraphs>"),
        (region(0, 4), "/data/upload/1/a.txt", "not its address"),
    ],
)
def test_label_studio_errors_name_the_task(tmp_path, result, text, cause):
    error = refusal(export(tmp_path, [{"result": [result]}], text))
    assert error.line == 2 and error.cause.startswith("task 4: ") and cause in error.cause
