import json

import pytest
from reading import ids, only, refusal, saved, strings

from coref_plugin.document import Document
from coref_plugin.formats.json.jsonl import from_json, to_json

WORDS = [["Mira", "ran"], ["She", "won"]]


def test_a_prediction_reads_back_as_the_same_document():
    document = from_json({"document": " 🙂 Mira ran.\r\nMira's  won.", "id": 7})
    document.clusters = [[(4, 4), (1, 1)], [(4, 5)]]
    value = json.loads(json.dumps(to_json(document)))
    assert list(value) == ["id", "document", "sentences", "clusters", "text", "char_clusters"]
    assert value["char_clusters"] == [[[14, 18], [3, 7]], [[14, 20]]]
    assert from_json(value) == document


def test_blank_words_keep_their_place():
    words = ["Mira", "", "\u200b", "ran"]
    document = from_json({"sentences": [words], "clusters": [[[3, 3]]]})
    assert document == Document("", [words], [[(3, 3)]])


def test_the_output_of_allennlps_own_predictor():
    document = from_json({"document": ["Mira", "ran"], "clusters": [[[0.0, 0.0]]]})
    assert document == Document("", [["Mira", "ran"]], [[(0, 0)]])


@pytest.mark.parametrize("speakers", [["A", "B"], list("AABB"), [["A", "A"], ["B", "B"]]])
def test_speakers_by_sentence_or_by_word(speakers):
    assert from_json({"sentences": WORDS, "speakers": speakers}).speakers == list("AABB")


def test_character_spans_over_given_words():
    value = {"text": "Mira/Ivo ran", "sentences": [["Mira/Ivo"], ["ran"]], "speakers": ["A", "B"]}
    document = from_json(value | {"char_clusters": [[[5, 8]]]})
    assert (document.words, document.speakers) == (["Mira/", "Ivo", "ran"], list("AAB"))
    assert document.clusters == [[(1, 1)]]


def test_all_changes_to_a_file_are_one_warning(tmp_path, caplog):
    value = {"text": "See Miranda run.", "char_clusters": [[[3, 8]], [[11, 12]], []], "note": 1}
    path = saved(tmp_path, "a.jsonl", f"{json.dumps(value)}\n" * 2)
    assert ids(path) == ["0", "1"]
    assert caplog.messages == [
        f"{path}: values of the key 'note' ignored: 2; mentions trimmed of whitespace: 2; "
        "mentions of nothing but whitespace dropped: 2; words split at the edge of a mention: 2"
    ]
    assert strings(from_json(value)) == [["Mira"]]


def test_clusters_that_share_a_span_merge_transitively_on_request(tmp_path, caplog):
    a, b, c, d = ([n, n] for n in range(4))
    value = {"sentences": WORDS, "clusters": [[a, b], [c, d], [b, c]]}
    path = saved(tmp_path, "a.jsonl", json.dumps(value))
    assert len(only(path).clusters) == 3
    assert only(path, merge=True).clusters == [[(0, 0), (1, 1), (2, 2), (3, 3)]]
    assert caplog.messages[1].endswith("their clusters merged: 2")


@pytest.mark.parametrize("wrap", [lambda value: value, lambda value: [value]])
def test_indented_json(tmp_path, wrap):
    path = saved(tmp_path, "a.json", json.dumps(wrap({"sentences": WORDS}), indent=2))
    assert only(path).sentences == WORDS


def test_documents_without_ids_differ_across_a_folder(tmp_path):
    for name in "ab":
        saved(tmp_path, f"{name}.jsonl", '{"sentences": []}')
    assert ids(tmp_path) == ["a_0", "b_0"]


@pytest.mark.parametrize(
    "line, cause",
    [
        ('{"text": "a"', "not valid JSON"),
        ("3", "JSON object"),
        ("{}", 'needs "text"'),
        ('{"text": 3}', '"text" must be a string'),
        ('{"text": "\\ud83d"}', "surrogate"),
        ('{"sentences": ["Mira", "ran"]}', "lists of words"),
        ('{"sentences": [["a"]], "clusters": [[0, 0]]}', "each a list of"),
        ('{"sentences": [["a"]], "clusters": [[[0, 1]]]}', "include their last word"),
        ('{"sentences": [["a"]], "clusters": [[[-1, 0]]]}', "not within"),
        ('{"sentences": [["a"]], "char_clusters": [[[0, 1]]]}', 'needs "text"'),
        ('{"sentences": [["a"]], "speakers": ["A", "B"]}', "a name for each word"),
        ('{"sentences": [["a"]], "text": "b"}', "does not have the word"),
        ('{"text": "a", "clusters": [[[0, 0]]]}', 'give "char_clusters"'),
        ('{"text": "a", "char_clusters": [[[0, 2]]]}', "not a slice"),
        ('{"text":"a","sentences":[["a"]],"clusters":[],"char_clusters":[[[0,1]]]}', "disagree"),
        pytest.param('{"a":' * 100_000, "nested too deeply", id="nested"),
    ],
)
def test_errors_name_the_line(tmp_path, line, cause):
    error = refusal(saved(tmp_path, "a.jsonl", '{"sentences": []}\n\n' + line))
    assert error.line == 3 and cause in error.cause
