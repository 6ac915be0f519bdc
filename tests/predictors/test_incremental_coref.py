import json

import pytest
from allennlp.commands.predict import _PredictManager
from allennlp.predictors import Predictor

from coref_plugin import CorefError, formats, resolve_text, scoring
from coref_plugin.training import archives

STORY = "Mira sold her bike. Ivo bought it. He rode to the mill."


@pytest.fixture(scope="module")
def archive(fixture_archive):
    return archives.load(fixture_archive)


@pytest.fixture
def predictor(archive):
    return Predictor.from_archive(archive)


def strings(output):
    return [[output["text"][start:end] for start, end in each] for each in output["char_clusters"]]


def check_spans(text, output):
    """Each span comes once, and its slice of the untouched text holds exactly its words."""
    assert output["text"] == text
    spans = [tuple(span) for cluster in output["clusters"] for span in cluster]
    assert len(set(spans)) == len(spans)
    by_words = ["".join(output["document"][first : last + 1]) for first, last in spans]
    by_slices = [mention for cluster in strings(output) for mention in cluster]
    assert by_words == ["".join(mention.split()) for mention in by_slices]
    assert all(mention == mention.strip() for mention in by_slices)


def test_raw_text_gives_word_and_character_spans(predictor):
    output = predictor.predict(STORY)
    assert set(output) == {"id", "document", "sentences", "clusters", "text", "char_clusters"}
    assert ["Mira", "her"] in strings(output)
    assert [[0, 0], [2, 2]] in output["clusters"]
    assert [[0, 4], [10, 13]] in output["char_clusters"]


def test_words_give_the_same_clusters_and_no_text(predictor):
    from_text = predictor.predict(STORY)
    output = predictor.predict_tokenized(from_text["document"])
    assert output == {key: from_text[key] for key in ("id", "document", "sentences", "clusters")}


@pytest.mark.parametrize("text", ["", "\t\r\n", "\u00a0"])
def test_blank_text_has_no_clusters(predictor, text):
    output = predictor.predict(text)
    assert (output["document"], output["clusters"], output["char_clusters"]) == ([], [], [])


@pytest.mark.parametrize(
    "text",
    [
        "Hello",
        "👩‍🚀 Mira sold her bike",
        'Ivo (1899--1960) said "yes" .  He’s\r\nsold his boat',
        "Take vitamin C. Vitamin C helps.",
        "Mira " * 2000,
    ],
    ids=range(5),
)
def test_offsets_refer_to_the_untouched_text(predictor, text):
    output = predictor.predict(text)
    check_spans(text, output)
    assert "".join(output["document"]) == "".join(text.replace("--", "–").split())


def test_spacing_does_not_change_the_mentions(predictor):
    spaced = predictor.predict(STORY.replace(". ", ".  \t"))
    assert strings(spaced) == strings(predictor.predict(STORY))


def test_a_mention_may_end_the_text(predictor):
    assert [6, 6] in sum(predictor.predict("Mira sold her bike Ivo bought it")["clusters"], [])


def test_words_without_pieces_keep_their_places(predictor):
    sentences = [["", "\u200d", "Mira", "sold", "her", "bike", "."]]
    output = predictor.predict_json({"sentences": sentences})
    assert output["sentences"] == sentences
    assert [4, 4] in sum(output["clusters"], [])


def test_a_batch_keeps_its_order_and_ids(predictor):
    lines = [{"id": f"n{n}", "text": STORY * (n % 3)} for n in range(7)]
    assert predictor.predict_batch_json(lines) == [predictor.predict_json(line) for line in lines]
    assert [out["id"] for out in predictor.predict_batch_json(lines)] == [x["id"] for x in lines]


def test_singletons_can_be_left_out(archive, predictor):
    linked = Predictor.from_archive(archive, extra_args={"singletons": False}).predict(STORY)
    everything = predictor.predict(STORY)["clusters"]
    assert linked["clusters"] == [each for each in everything if len(each) > 1] != everything


def test_output_of_a_file_without_ids_can_be_scored(predictor, tmp_path):
    gold, output = tmp_path / "gold.jsonl", tmp_path / "out.jsonl"
    line = json.dumps({"text": STORY, "char_clusters": [[[0, 4], [10, 13]]]})
    gold.write_text(f"{line}\n\n{line}\n", encoding="utf-8-sig")
    _PredictManager(predictor, str(gold), str(output), 2, False, False).run()
    scores = scoring.score(formats.read(gold), formats.read(output))
    assert scores["muc"]["recall"] == 1


def test_a_bad_line_is_named(predictor):
    predictor.load_line('{"document": "Fine."}')
    with pytest.raises(CorefError, match='document 2 of the input: a document needs "text"'):
        predictor.load_line('{"body": "Lost."}')


def test_a_model_of_given_mentions_links_them_and_asks_for_them(fixture_archive):
    given = archives.load(fixture_archive, overrides={"model.gold_mentions": True})
    predictor = Predictor.from_archive(given)
    line = json.dumps({"text": STORY, "char_clusters": [[[0, 4]], [[10, 13]]]})
    assert strings(predictor.predict_json(predictor.load_line(line))) == [["Mira", "her"]]
    for call in predictor.predict, lambda text: predictor.load_line(json.dumps({"text": text})):
        with pytest.raises(CorefError, match="trained on given mentions"):
            call(STORY)


@pytest.mark.corpora
def test_reference_cases(predictor, corpora):
    lines = (corpora.parent / "cases" / "raw_text.jsonl").read_text("utf-8").splitlines()
    assert lines
    for case in map(json.loads, lines):
        must, output = case["must"], predictor.predict_json(case)
        if "sentences" in case:
            assert output["sentences"] == case["sentences"]
            continue
        text = case["text"]
        check_spans(text, output)
        if must.startswith("no clusters"):
            assert output["clusters"] == []
        elif must.startswith("resolved text"):
            assert resolve_text(text, output["char_clusters"]) == text
        elif "one space" in must:
            assert strings(output) == strings(predictor.predict(" ".join(text.split())))
        elif "2:6" in must:
            assert [2, 6] in sum(output["char_clusters"], [])
        elif "last token" in must:
            assert len(text) in [end for _, end in sum(output["char_clusters"], [])]
