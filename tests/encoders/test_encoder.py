import pytest
import tiny
import torch
from transformers import AutoConfig, AutoModel, AutoTokenizer

from coref_plugin.encoders.encoder import TransformerEncoder
from coref_plugin.encoders.int8 import Int8Runtime
from coref_plugin.errors import CorefError

SENTENCES = [["Mira", "left", "."], ["She", "ran", "home", "."], ["Ivo", "saw", "her"]]
SIZES = {"hidden_size": 32, "num_hidden_layers": 3, "num_attention_heads": 2, "pad_token_id": 0}


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("COREF_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache" / "layers"


def make(kind, folder, **changes):
    tokenizer = AutoTokenizer.from_pretrained(tiny.ENCODER)
    sizes = SIZES | {"intermediate_size": 32} | changes
    config = AutoConfig.for_model(kind, vocab_size=len(tokenizer), **sizes)
    AutoModel.from_config(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return str(folder)


def encode(encoder, cached=False):
    return torch.cat(encoder(list(encoder.segmenter(SENTENCES)), cached))


def segments(sentences, length=12):
    return list(TransformerEncoder(tiny.ENCODER, segment_length=length).segmenter(sentences))


def test_segments_end_where_sentences_do():
    found = segments([["a"] * 6, ["a"] * 4, ["a"] * 3, ["a"] * 8])
    assert [segment.sentence_lengths for segment in found] == [[6, 4], [3], [8]]


def test_a_long_sentence_is_split_with_no_word_lost():
    words = [f"w{n}" for n in range(2000)]
    found = segments([words])
    assert [word for segment in found for word in segment.words] == words
    assert max(len(segment.subwords) for segment in found) <= 10


@pytest.mark.parametrize("word", ["", "\u200b", "\ud83d", "-" * 100_000, "[SEP]"], ids=range(5))
def test_any_word_has_subwords_and_none_is_special(word):
    (segment,) = segments([[word]])
    assert 1 <= len(segment.subwords) <= 10
    assert not {0, 2, 3} & set(segment.subwords)


def test_a_word_is_the_mean_of_its_subwords():
    encoder = TransformerEncoder(tiny.ENCODER, layers=[2]).eval()
    inputs = encoder.tokenizer("Mira home", return_tensors="pt")
    states = AutoModel.from_pretrained(tiny.ENCODER)(**inputs, output_hidden_states=True)
    subwords = states.hidden_states[2][0, 1:-1]
    (vectors,) = encoder(list(encoder.segmenter([["Mira", "home"]])))
    torch.testing.assert_close(vectors, torch.stack([subwords[0], subwords[1:].mean(0)]))
    assert len(encoder.transformer.encoder.layer) == 2


@pytest.mark.parametrize("kind", ["bert", "roberta", "distilbert", "modernbert", "mpnet", "albert"])
def test_the_cache_changes_neither_vectors_nor_gradients(kind, tmp_path, cache):
    top = 0 if kind == "albert" else 1
    encoder = TransformerEncoder(make(kind, tmp_path), [1, 3], top, 12, dropout=False)
    direct, first, again = encode(encoder), encode(encoder, True), encode(encoder, True)
    assert direct.shape == (10, encoder.get_output_dim())
    assert any(cache.iterdir()) and torch.equal(first, again)
    torch.testing.assert_close(again, direct, atol=5e-3, rtol=0)
    if top:
        weight = next(p for p in encoder.parameters() if p.requires_grad and p.dim() == 2)
        gradients = [torch.autograd.grad(v[:, -1].sum(), weight)[0] for v in (direct, again)]
        assert gradients[0].any()
        torch.testing.assert_close(*gradients, atol=5e-3, rtol=0)


def test_a_second_run_reads_the_cache_and_new_weights_do_not():
    encode(TransformerEncoder(tiny.ENCODER, [1, 2]), cached=True)
    encoder = TransformerEncoder(tiny.ENCODER, [1])
    passes = []
    encoder.transformer.register_forward_hook(lambda *_: passes.append(1))
    before = encode(encoder, cached=True)
    assert not passes
    encoder.load_state_dict({name: 2 * tensor for name, tensor in encoder.state_dict().items()})
    assert not torch.allclose(encode(encoder, cached=True), before)


def test_a_full_or_damaged_cache_only_costs_time(cache):
    expected = encode(TransformerEncoder(tiny.ENCODER, cache_gb=1e-9), cached=True)
    assert not cache.exists()
    encoder = TransformerEncoder(tiny.ENCODER)
    encode(encoder, cached=True)
    (file,) = cache.iterdir()
    file.write_bytes(file.read_bytes()[:200])
    assert torch.equal(encode(encoder, cached=True), expected)


@pytest.mark.parametrize("top, trained", [(0, set()), (2, {"1", "2"}), (9, {"0", "1", "2"})])
def test_only_the_top_layers_train(top, trained):
    parameters = TransformerEncoder(tiny.ENCODER, trainable_layers=top).named_parameters()
    assert {name.split(".")[3] for name, p in parameters if p.requires_grad} == trained


def test_a_layer_that_is_not_there_is_named():
    with pytest.raises(CorefError, match=r"layers \[2, 7\] of an encoder that has 3"):
        TransformerEncoder(tiny.ENCODER, [2, 7])


OTHER_KINDS = ["bert", "distilbert", "modernbert", "mpnet"]


@pytest.mark.parametrize(
    ("kind", "sizes"),
    [
        ("roberta", {}),
        pytest.param("bert", {"hidden_size": 24, "intermediate_size": 41}, marks=pytest.mark.slow),
        *(pytest.param(kind, {}, marks=pytest.mark.slow) for kind in OTHER_KINDS),
    ],
)
@torch.no_grad()
def test_int8_stays_close_and_leaves_the_weights_alone(kind, sizes, tmp_path, kernels):
    encoder = TransformerEncoder(make(kind, tmp_path, **sizes), [1, 3], segment_length=12).eval()
    exact = encode(encoder)
    encoder.runtime = Int8Runtime(encoder)
    assert 0 < (encode(encoder) - exact).norm() / exact.norm() < 0.05
    encoder.runtime = None
    assert torch.equal(encode(encoder), exact)


@pytest.mark.parametrize("cached", [False, True])
def test_masking_hides_its_share_of_subwords_in_training_alone(cached, tmp_path):
    folder = make("bert", tmp_path)
    AutoTokenizer.from_pretrained(folder, mask_token="[UNK]").save_pretrained(folder)
    encoder = TransformerEncoder(folder, masking=0.25)
    parts, seen = list(encoder.segmenter(SENTENCES * 100)), []
    before = [list(part.subwords) for part in parts]
    embeddings = encoder.transformer.get_input_embeddings()
    embeddings.register_forward_pre_hook(lambda _module, ids: seen.append(ids[0].flatten()))
    torch.manual_seed(0)
    encoder(parts, cached)
    hidden = (torch.cat(seen) == encoder.tokenizer.mask_token_id).sum() / sum(map(len, before))
    assert hidden == pytest.approx(0.25, abs=0.05)
    assert [part.subwords for part in parts] == before
    assert torch.equal(encode(encoder.eval()), encode(TransformerEncoder(folder).eval()))


@pytest.mark.parametrize("share", [-0.1, 1, 15])
def test_masking_that_is_no_share_is_refused(share):
    with pytest.raises(CorefError, match=f"from 0 to below 1, not {share}"):
        TransformerEncoder(tiny.ENCODER, masking=share)


def test_masking_without_a_mask_token_is_refused():
    with pytest.raises(CorefError, match="has no mask token"):
        TransformerEncoder(tiny.ENCODER, masking=0.1)
