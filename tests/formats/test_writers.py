from dataclasses import replace
from itertools import combinations, pairwise

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from reading import SAMPLES, only, read

from coref_plugin import formats
from coref_plugin.document import Document
from coref_plugin.errors import CorefError

WORDS = ["Mira", "#1", "#", "(0)", "0)", "-", "_", "7", "New York", "|", "é🙂", "\xa0", "#end"]


def cross(one, other):
    return one[0] < other[0] <= one[1] < other[1]


def is_across(document):
    sentence_of = [n for n, sentence in enumerate(document.sentences) for _ in sentence]
    return lambda span: sentence_of[span[0]] != sentence_of[span[1]]


@st.composite
def documents(draw):
    """With nested mentions, mentions of two entities that cross, and repeated spans."""
    sentences = draw(
        st.lists(st.lists(st.sampled_from(WORDS), min_size=1, max_size=5), min_size=1, max_size=3)
    )
    word = st.integers(0, sum(map(len, sentences)) - 1)
    span = st.tuples(word, word).map(lambda ends: tuple(sorted(ends)))
    clusters = []
    for spans in draw(st.lists(st.lists(span, min_size=1, max_size=4).map(sorted), max_size=5)):
        crossing = {other for one, other in combinations(spans, 2) if cross(one, other)}
        clusters.append([span for span in spans if span not in crossing])
    names = [draw(st.sampled_from(["Ivo", "Ann Lee"])) for _ in sentences]
    speakers = [name for name, sentence in zip(names, sentences) for _ in sentence]
    name = draw(st.sampled_from(["0", "a b", "#x", "f(1); part 2", "a=b"]))
    return Document(name, sentences, sorted(clusters), draw(st.sampled_from([speakers, None])))


@pytest.mark.parametrize("format", ["conll", "conllu", "jsonl"])
@settings(derandomize=True, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck))
@given(st.lists(documents(), max_size=2))
def test_round_trip(tmp_path, format, written):
    formats.write(written, tmp_path / "out", format)
    back = read(tmp_path / "out", format)
    for document, original in zip(back, written, strict=True):
        if format == "conllu" and document.sentences != original.sentences:
            # It joins the sentences that a mention crosses, under the first one's speaker.
            assert document.words == original.words and any(
                map(is_across(original), original.mentions)
            )
            document = replace(document, sentences=original.sentences, speakers=original.speakers)
        assert replace(document, clusters=sorted(document.clusters)) == original


@pytest.mark.parametrize("format", ["conll", "conllu"])
def test_what_brackets_and_cells_cannot_hold_is_reported(tmp_path, format, caplog):
    chain = list(pairwise(range(3)))
    formats.write([Document("a", [["x\ty", "", "z"], []], [chain])], tmp_path / f"a.{format}")
    assert only(tmp_path / f"a.{format}") == Document("a", [["x y", "_", "z"]], [[(0, 1)]])
    (warning,) = caplog.messages
    assert "cross another of their entity (jsonl keeps them): 1" in warning
    assert "outer spaces: 2" in warning and "empty sentences dropped: 1" in warning


@pytest.mark.parametrize(
    "format, change, warning",
    [
        ("conll", {"genre": "news"}, "without their genre: 1"),
        ("conll", {"text": "ab", "offsets": [(0, 1), (1, 2)]}, "without their raw text"),
        ("conllu", {"speakers": ["A", "B"]}, "first of their speakers: 1"),
        ("conllu", {"sentences": [["a"], ["b"]], "clusters": [[(0, 1)]]}, "across sentences"),
    ],
)
def test_other_losses_are_reported(tmp_path, format, change, warning, caplog):
    formats.write([replace(Document("a", [["a", "b"]]), **change)], tmp_path / f"a.{format}")
    assert warning in caplog.text


def test_jsonl_loses_nothing(tmp_path, caplog):
    document = only(SAMPLES / "story.jsonl")
    document = replace(document, clusters=[[(1, 2), (0, 1)]], genre="x", speakers=document.words)
    formats.write([document], tmp_path / "a.jsonl")
    assert only(tmp_path / "a.jsonl") == document and not caplog.messages


def test_a_failure_leaves_the_old_file(tmp_path):
    def failing():
        yield Document("a", [["a"]])
        raise CorefError("stop")

    (tmp_path / "a.jsonl").write_text("old")
    with pytest.raises(CorefError):
        formats.write(failing(), tmp_path / "a.jsonl")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]
