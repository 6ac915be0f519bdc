"""Exports of brat, INCEpTION and Label Studio. Each sample holds the same labelled story."""

import json

import pytest
from reading import SAMPLES, only, refusal, saved, strings

from coref_plugin.formats.standoff.relation_names import is_identity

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


ABC = "T1\t{} 0 1\ta\nT2\t{} 2 3\tb\nT3\t{} 4 5\tc\n"
PLAIN = ABC.format(*["Thing"] * 3)
A_WITH_C = [["a", "c"], ["b"]]


@pytest.mark.parametrize(
    "annotation",
    [
        ABC.format("Chain12", "Thing", "Chain12"),
        ABC.format("7", "8", "7"),
        PLAIN
        + "A1\tClusterID T1 x\nA2\tClusterID T3 x\nA3\tEntity_type T2 x\nA4\tEntity_type T1 x",
        PLAIN + "E1\tThing:T3 Antecedent:T1 Theme:T2\n",
        ABC.format(*["CoreferenceLink"] * 3)
        + "T4\tSentence 0 5\ta b c\nE1\tCoreferenceLink:T1 next:E2\nE2\tCoreferenceLink:T3\n",
        ABC.format(*["webanno-custom-Mention"] * 3)
        + "T4\tde-tudarmstadt-ukp-dkpro-core-api-segmentation-type-Sentence 0 5\ta b c\n"
        + "R1\twebanno-custom-Coreference Governor:T1 Dependent:T3\n",
    ],
)
def test_other_ways_in_which_brat_files_say_what_corefers(tmp_path, annotation):
    assert strings(only(brat(tmp_path, "a b c", annotation))) == A_WITH_C


@pytest.mark.parametrize(
    "name",
    "ident IDENTITY Co-reference corefersWith sameAs same_entity refers_to Anaphoric Alias".split(),
)
def test_names_that_mean_coreference(name):
    assert is_identity(name)


@pytest.mark.parametrize(
    "name",
    "President_of resident Accident preferred Referral_to same_team Sesame identifies Anaphylaxis "
    "scoreFor Identity_theft Near_identity NonCoref bridgingAnaphor".split(),
)
def test_names_that_only_look_like_it(name):
    assert not is_identity(name)


def test_spans_that_nothing_links_draw_a_warning(tmp_path, caplog):
    only(brat(tmp_path, "a b c", PLAIN))
    assert "no link between any two: 3" in caplog.text


API = "de.tudarmstadt.ukp.dkpro.core.api"


@pytest.mark.parametrize(
    "layers, cells, clusters",
    [
        (
            f"#T_RL=custom.Relation|label|BT_{API}.segmentation.type.Token",
            ["*\t1-3", "_\t_", "_\t_"],
            [["a", "c"]],
        ),
        (
            f"#T_SP={API}.lexmorph.type.pos.POS|PosValue\n#T_RL=x.Coref|BT_{API}.lexmorph.type.pos.POS",
            ["N\t_", "V\t_", "N\t1-1"],
            [["a", "c"]],
        ),
        ("#T_SP=x.Span|kind|entityId", ["PER\t4", "PER\t5", "LOC\t4"], A_WITH_C),
        (
            "#T_SP=x.Span|ROLE_x.Span:antecedent_x.SpanAntecedentLink|x.Span",
            ["*\t*", "*\t*", "*\t1-1"],
            A_WITH_C,
        ),
    ],
)
def test_other_ways_in_which_webanno_files_say_it(tmp_path, layers, cells, clusters):
    rows = [f"1-{n + 1}\t{2 * n}-{2 * n + 1}\t{'abc'[n]}\t{cells[n]}\t" for n in range(3)]
    text = "\n".join(["#FORMAT=WebAnno TSV 3.3", layers, "\n\n#Text=a b c", *rows])
    assert strings(only(saved(tmp_path, "a.tsv", text))) == clusters


def test_a_label_studio_quote_may_be_a_part_of_whole_words(tmp_path):
    path = export(tmp_path, [{"result": [region(3, 11, text="ld mi")]}], "🙂 old mill stood")
    assert strings(only(path)) == [["old mill"]]
    path = export(tmp_path, [{"result": [region(0, 6, text="ld")]}], "old mill stood")
    assert "has the text changed" in refusal(path).cause


def test_label_studio_clusters_typed_for_each_region(tmp_path):
    regions = [region(0, 1, text=["7"]), region(2, 3, text=["8"]), region(4, 5, text=["7"])]
    result = [each | {"id": n, "from_name": "cluster"} for n, each in enumerate(regions)]
    assert strings(only(export(tmp_path, [{"result": result}], "a b c"))) == A_WITH_C
