"""The default model on texts where its linker alone goes wrong."""

import pytest

import coref_plugin

pytestmark = [pytest.mark.bundled, pytest.mark.slow]


@pytest.fixture(scope="module")
def english():
    return coref_plugin.load(runtime="torch")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("I love you. Do you love me?", [["I", "me"], ["you", "you"]]),
        ("Tom hates him.", []),
        ("We won. They lost. We were happy and they were sad.", [["We", "We"], ["They", "they"]]),
    ],
)
def test_clusters(english, text, expected):
    assert [[each.text for each in cluster] for cluster in english(text).clusters] == expected


@pytest.mark.parametrize(
    "text", ["A student may appeal if s/he disagrees.", "S/he must bring his passport."]
)
def test_a_pronoun_of_either_gender_is_no_name_and_stays_whole(english, text):
    assert english(text).resolved_text(min_confidence=0) == text


def test_a_stream_and_a_call_read_her_alike(english):
    text, stream = "Tom saw Anna and asked her questions.", english.stream()
    stream.feed(text)
    early = stream.result()
    stream.feed(" He sold her bike.")
    expected = "Tom saw Anna and asked Anna questions."
    assert early.resolved_text() == english(text).resolved_text() == expected
