import pytest
import tiny
from allennlp.common import Params
from transformers import BertConfig, BertModel

from coref_plugin._util.jsonnet import evaluate
from coref_plugin.encoders.encoder import TransformerEncoder

UNCASED = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "a", "the", "bill"]
CASED = [*UNCASED, "The", "Bill"]


def publish(folder, vocabulary):
    """As SpanBERT is published: with vocab.txt, and no other file of the tokenizer's."""
    sizes = {"hidden_size": 4, "intermediate_size": 4, "num_attention_heads": 1}
    config = BertConfig(vocab_size=len(vocabulary), num_hidden_layers=1, **sizes)
    BertModel(config).save_pretrained(folder)
    (folder / "vocab.txt").write_text("\n".join(vocabulary) + "\n")
    return str(folder)


def test_spanbert_sees_capitals_under_the_paper_preset_and_from_its_archive(tmp_path, caplog):
    name = publish(tmp_path / "spanbert-large-cased", CASED)
    preset = tiny.preset("paper", f"{{encoder_name:: '{name}'}}")
    (tmp_path / "encoder.jsonnet").write_text(f"{preset}.model.encoder")
    encoder = TransformerEncoder.from_params(Params(evaluate(tmp_path / "encoder.jsonnet")))
    encoder.save_files(tmp_path / "saved")
    for each in encoder, TransformerEncoder(name, files=str(tmp_path / "saved")):
        (segment,) = each.segmenter([["Bill", "bill"]])
        assert [CASED[subword] for subword in segment.subwords] == ["Bill", "bill"]
    assert "do_lower_case" not in caplog.text


@pytest.mark.parametrize(("vocabulary", "lower"), [(CASED, True), (UNCASED, False)])
def test_a_tokenizer_that_does_not_suit_its_vocabulary_is_reported(
    vocabulary, lower, tmp_path, caplog
):
    TransformerEncoder(publish(tmp_path, vocabulary), tokenizer_options={"do_lower_case": lower})
    assert f"do_lower_case: {str(not lower).lower()}" in caplog.text


def test_treebank_escapes_are_read_as_their_marks_only_if_asked():
    escaped, plain = "`` Mira -LRB- 9 -RRB- ''".split(), "“ Mira ( 9 ) ”".split()
    for unescape in True, False:
        segmenter = TransformerEncoder(tiny.ENCODER, unescape=unescape).segmenter
        assert (list(segmenter([escaped])) == list(segmenter([plain]))) == unescape
