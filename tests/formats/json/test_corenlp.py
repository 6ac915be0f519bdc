import json
from pathlib import Path

import pytest

from coref_plugin import formats
from coref_plugin.errors import FormatError

SAMPLE = Path(__file__).parents[3] / "fixtures/corenlp/mill.txt.json"


def test_indices_count_from_one_within_a_sentence_and_end_past_the_mention():
    (document,) = formats.read(SAMPLE)
    assert document.id == "mill.txt"
    assert document.sentences[0][5:] == ["(", "cheaply", ")", "."]
    assert document.clusters == [[(0, 1), (9, 9)], [(3, 4), (11, 11)], [(6, 6)]]


def test_a_saved_copy_reads_the_same(tmp_path):
    copy = tmp_path / SAMPLE.name
    copy.write_bytes(b"\xef\xbb\xbf" + SAMPLE.read_bytes().replace(b"\n", b"\r\n"))
    assert list(formats.read(copy)) == list(formats.read(SAMPLE))


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda value: value.pop("corefs"), "run CoreNLP with the dcoref or coref annotator"),
        (lambda value: value.pop("sentences"), "not CoreNLP's JSON"),
        (lambda value: value["sentences"][0].pop("tokens"), '"sentences.0.tokens" is missing'),
        (lambda value: value["corefs"]["2"][1].update(endIndex=6), "chain 2 has a mention outside"),
        (lambda value: value["corefs"]["2"][1].update(sentNum=0), "chain 2 has a mention outside"),
        (lambda value: value["corefs"]["1"][0].pop("sentNum"), "corefs.1.0.sentNum"),
    ],
)
def test_a_fault_is_named(tmp_path, spoil, message):
    value = json.loads(SAMPLE.read_text())
    spoil(value)
    (tmp_path / "bad.json").write_text(json.dumps(value))
    with pytest.raises(FormatError, match=f"bad.json: .*{message}"):
        list(formats.read(tmp_path / "bad.json", "corenlp"))
