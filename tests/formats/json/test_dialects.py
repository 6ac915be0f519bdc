"""The JSON lines of other tools. Each sample holds the same two sentences."""

import json

import pytest
from reading import only, refusal, saved, strings

from coref_plugin import formats

WORDS = "Zoé rowed . She won .".split()
OURS = {"sentences": [WORDS[:3], WORDS[3:]], "clusters": [[[0, 0], [3, 3]]]}
WORD_LEVEL = {"document_id": "d", "cased_words": WORDS, "sent_id": [0, 0, 0, 1, 1, 1]}
PIECES = {
    "sentences": ["[CLS] Zo ##é row ##ed . [SEP]".split(), "[CLS] She won . [SEP]".split()],
    "clusters": [[[1, 2], [8, 8]]],
}
MAPS = {
    "subtoken_map": [0, 0, 0, 1, 1, 2, 2, 2, 3, 4, 5, 5],
    "sentence_map": [0] * 6 + [1] * 5 + [2],
}
QUOTED = {"text": "Zoé rowed. She won.", "clusters_strings": [["Zoé", "She"]]}


def pieces(text):
    return PIECES | MAPS | {"sentences": [text.split()]}


def line(folder, value):
    return saved(folder, "a.jsonlines", json.dumps(value))


@pytest.mark.parametrize(
    "value",
    [
        WORD_LEVEL | {"clusters": [[[0, 1], [3, 4]]]},
        WORD_LEVEL | {"span_clusters": [[[0, 1], [3, 4]]], "word_clusters": [[0, 3]]},
        PIECES,
        PIECES | MAPS,
        pieces("<s> ▁Zo é ▁row ed ▁. </s> <s> ▁She ▁won . </s>"),
        pieces("<s> Zo Ã© Ġrow ed Ġ. </s> <s> ĠShe Ġwon . </s>"),
        pieces("[CLS] zo ##e row ##ed . [SEP] [CLS] she [UNK] . [SEP]") | {"tokens": WORDS},
        QUOTED | {"clusters": [[[0, 3], [11, 14]]]},
        QUOTED | {"clusters": [[[0, 3], None, [11, 14]]]},
        QUOTED | {"text": WORDS, "clusters": [[[0, 1], [3, 4]]]},
        {"tokens": WORDS, "clusters_token_offsets": OURS["clusters"]},
        OURS | {"clusters": [], "predicted_clusters": OURS["clusters"]},
    ],
)
def test_each_dialect_gives_the_same_words_and_cluster(tmp_path, value):
    document = only(line(tmp_path, value))
    assert (document.words, strings(document)) == (WORDS, [["Zoé", "She"]])


def test_ids_sentences_and_speakers_are_those_of_the_conll_file(tmp_path):
    document = only(line(tmp_path, WORD_LEVEL | {"part_id": 2, "speaker": list("AAA---")}))
    assert (document.id, document.sentences) == ("d_2", OURS["sentences"])
    assert document.speakers == [*"AAA", "", "", ""]
    speakers = [["[SPL]", *"AAAAA", "[SPL]"], ["[SPL]", *"BBB", "[SPL]"]]
    document = only(line(tmp_path, PIECES | MAPS | {"speakers": speakers}))
    assert (document.sentences, document.speakers) == (OURS["sentences"], list("AAABBB"))


def test_a_speakers_name_among_the_pieces_is_no_word(tmp_path):
    segment = "[CLS] [SPEAKER_START] Ivo [SPEAKER_END] I won [SEP]".split()
    document = only(line(tmp_path, {"sentences": [segment], "clusters": [[[4, 4]]]}))
    assert (document.words, strings(document)) == (["I", "won"], [["I"]])


@pytest.mark.parametrize("key", ["predicted_clusters", "pred_clusters", "clusters_pred"])
def test_gold_beside_a_prediction(tmp_path, caplog, key):
    path = line(tmp_path, PIECES | MAPS | {key: [[[3, 4], [9, 9]]]})
    assert strings(only(path)) == [["Zoé", "She"]]
    assert f'"clusters" were read, and not their "{key}"' in caplog.text
    formats.convert(path, tmp_path / "b.jsonl")
    assert strings(only(tmp_path / "b.jsonl")) == [["rowed", "won"]]


def test_spans_over_tokens_that_seem_to_exclude_their_end(tmp_path, caplog):
    only(line(tmp_path, {"tokens": WORDS, "clusters": [[[0, 1], [3, 4]]]}))
    assert "must include their last word" in caplog.text


@pytest.mark.parametrize(
    "value, cause",
    [
        (WORD_LEVEL | {"sent_id": [0]}, '"sent_id" has 1'),
        (WORD_LEVEL | {"clusters": [[[0, 0]]]}, "not a slice"),
        (PIECES | {"subtoken_map": [0]}, "12 word pieces"),
        (PIECES | {"clusters": [[[0, 1]]]}, "word pieces of the text"),
        (QUOTED | {"clusters": [[[0, 0], [3, 3]]]}, "clusters_strings"),
        ({"tokens": WORDS, "pred_clusters": [], "sys_clusters": []}, "both hold a prediction"),
    ],
)
def test_what_does_not_fit_is_refused(tmp_path, value, cause):
    assert cause in refusal(line(tmp_path, value)).cause


@pytest.mark.parametrize("wrap", [json.dumps, lambda value: json.dumps([value], indent=1)])
@pytest.mark.parametrize("own", [OURS, {"text": "Zoé rowed. She won."}])
def test_a_users_keys_do_not_pass_for_another_format(tmp_path, wrap, own):
    added = {
        "data": {"corefs": 1},
        "annotations": ["seen"],
        "lead_time": 2,
        "tokens": 6,
        "messages": 1,
    }
    assert only(saved(tmp_path, "a.json", wrap(own | added))).words == WORDS
