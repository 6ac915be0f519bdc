"""Out to an annotation tool, and back."""

import json
from dataclasses import replace

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from reading import ids, only, read, saved, strings

from coref_plugin import formats
from coref_plugin.document import Document
from coref_plugin.errors import CorefError
from coref_plugin.formats.tokenise import tokenise

TOOLS = ["brat", "label_studio", "webanno"]
WORDS = ["Mira", "🙂", "her", "end.", "a\\n", "x|y", "_", "*", "[1]", "->", "#Text=", "é", "\x01"]
GAPS = [" ", "  ", "\t", "\n", "\r\n", "\r\n\r\n", "\xa0", "\u2028", "\r"]
TEXT = "🙂 Mira fed her\r\ncat.\r\n\r\nIt\tpurred."
STORY = tokenise(TEXT, id="a", char_clusters=[[(2, 6), (11, 14)], [(11, 19), (24, 26)]])


@st.composite
def documents(draw):
    """With mentions that nest and cross, in one cluster or in two."""
    text, words = "", []
    for word in draw(st.lists(st.sampled_from(WORDS), min_size=1, max_size=8)):
        text += draw(st.sampled_from(GAPS))
        words.append((len(text), len(text) + len(word)))
        text += word
    ends = st.tuples(st.sampled_from(words), st.sampled_from(words))
    spans = draw(st.sets(ends.map(lambda pair: (min(pair)[0], max(pair)[1])), max_size=6))
    clusters = {}
    for span in sorted(spans):
        clusters.setdefault(draw(st.integers(0, 2)), []).append(span)
    return tokenise(text, id="a", char_clusters=list(clusters.values()))


@pytest.mark.parametrize("tool", TOOLS)
@settings(derandomize=True, deadline=None, max_examples=40, suppress_health_check=list(HealthCheck))
@given(documents())
def test_clusters_survive(tmp_path_factory, tool, document):
    out = tmp_path_factory.mktemp(tool) / "out"
    formats.write([STORY, replace(document, id="b")], out, tool)
    for back, original in zip(read(out), [STORY, document], strict=False):
        assert sorted(back.char_clusters) == sorted(original.char_clusters)
        assert tool == "webanno" or back.text == original.text
        assert [[back.text[a:b] for a, b in c] for c in sorted(back.char_clusters)] == [
            [original.text[a:b] for a, b in c] for c in sorted(original.char_clusters)
        ]
    assert ids(out) == ["a", "b"] or not document.words


@pytest.mark.parametrize("tool", TOOLS)
def test_words_without_a_text(tmp_path, tool):
    document = Document("nw/a", [["Mira", "ran"], ["She", "won"]], [[(0, 0), (2, 2)]])
    formats.write([document], tmp_path / "out", tool)
    back = only(tmp_path / "out")
    assert (back.id, strings(back)) == ("nw/a", [["Mira", "She"]])


def test_what_brat_gets(tmp_path):
    formats.write([STORY], tmp_path, "brat")
    assert (tmp_path / "a.txt").read_bytes() == TEXT.encode()
    assert (tmp_path / "a.ann").read_text("utf-8").splitlines() == [
        "T1\tMention 2 6\tMira",
        "T2\tMention 11 14\ther",
        "T3\tMention 11 14;16 19\ther cat",
        "T4\tMention 24 26\tIt",
        "R2\tCoreference Arg1:T2 Arg2:T1\t",
        "R4\tCoreference Arg1:T4 Arg2:T3\t",
    ]
    assert "Coreference\tArg1:Mention, Arg2:Mention" in (tmp_path / "annotation.conf").read_text()


def test_what_inception_gets(tmp_path):
    formats.write([STORY], tmp_path / "a.tsv")
    assert (tmp_path / "a.tsv").read_text("utf-8").split("\n")[2:12] == [
        "",
        "",
        "#Text=🙂 Mira fed her\\r",
        "#Text=cat.",
        "1-1\t0-2\t🙂\t_\t_\t",
        "1-2\t3-7\tMira\t*->1-1\t*[1]\t",
        "1-3\t8-11\tfed\t_\t_\t",
        "1-4\t12-15\ther\t*->1-2|*->2-1\t*[1]|*[2]\t",
        "1-5\t17-20\tcat\t*->2-1\t*[2]\t",
        "1-6\t20-21\t.\t_\t_\t",
    ]


def test_label_studios_export_counts_only_what_somebody_has_checked(tmp_path, caplog):
    formats.write([STORY, replace(STORY, id="b")], tmp_path / "tasks.json", "label_studio")
    assert 'value="$text"' in (tmp_path / "labeling_config.xml").read_text()
    checked, unseen = json.loads((tmp_path / "tasks.json").read_text("utf-8"))
    tasks = [
        checked | {"id": 91, "annotations": checked["predictions"]},
        unseen | {"annotations": []},
    ]
    assert only(saved(tmp_path, "export.json", json.dumps(tasks))) == STORY
    assert "no annotation skipped: 1" in caplog.text


@pytest.mark.parametrize("tool, name", [("brat", "a.ann"), ("webanno", "a.tsv")])
def test_corrections_are_never_overwritten(tmp_path, tool, name):
    for _ in range(2):
        formats.write([STORY], tmp_path, tool)
    saved(tmp_path, name, "corrected")
    with pytest.raises(CorefError, match="may hold corrections"):
        formats.write([replace(STORY, id="0"), STORY], tmp_path, tool)
    assert (tmp_path / name).read_text() == "corrected" and not list(tmp_path.glob("0.*"))


def test_any_id_names_a_file_of_its_own_in_the_folder(tmp_path):
    names = ["../up", "/root", "", ".hidden", "a", "A", "a", "x:y", "n" * 300, "v1.2"]
    formats.write([replace(STORY, id=name) for name in names], tmp_path / "out", "brat")
    assert [path.name for path in tmp_path.iterdir()] == ["out"]
    assert len(set(ids(tmp_path / "out"))) == len(names) and "v1.2" in ids(tmp_path / "out")


def test_one_file_holds_one_document(tmp_path):
    formats.write([STORY], tmp_path / "a.ann")
    assert only(tmp_path / "a.ann") == STORY
    with pytest.raises(CorefError, match="name a folder"):
        formats.write([STORY, STORY], tmp_path / "b.tsv")
