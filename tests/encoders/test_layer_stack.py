"""Architectures whose insides are unlike BERT's, as tiny random models."""

import pytest
import tiny
import torch
from transformers import AutoConfig, AutoModel, AutoTokenizer

from coref_plugin.encoders.encoder import TransformerEncoder
from coref_plugin.encoders.int8 import Int8Runtime
from coref_plugin.errors import CorefError

SENTENCES = [["Mira", "saw", "her", "."] * 5, ["She", "ran", "home", "."] * 4, ["Ivo", "left"]]
BERT = {"hidden_size": 32, "num_hidden_layers": 4, "num_attention_heads": 2, "intermediate_size": 8}
T5 = {"d_model": 32, "num_layers": 4, "num_heads": 2, "d_kv": 16, "d_ff": 8}
SUPPORTED = {
    "longformer": BERT | {"attention_window": [8] * 4},
    "big_bird": BERT | {"block_size": 2, "num_random_blocks": 1},
    "t5": T5,
    "mt5": T5,
    "deberta-v2": BERT | {"relative_attention": True, "pos_att_type": ["c2p", "p2c"]},
    "electra": BERT | {"embedding_size": 16},
}


@pytest.fixture(scope="module", params=SUPPORTED)
def published(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp(request.param)
    tokenizer = AutoTokenizer.from_pretrained(tiny.ENCODER)
    sizes = SUPPORTED[request.param] | {"vocab_size": len(tokenizer), "pad_token_id": 0}
    torch.manual_seed(0)
    AutoModel.from_config(AutoConfig.for_model(request.param, **sizes)).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return str(folder)


def build(published, **keys):
    sizes = {"layers": [1, 3], "segment_length": 32, "pool_words": False, "dropout": False}
    return TransformerEncoder(published, **sizes | keys)


def encode(encoder, cached=False):
    return torch.cat(encoder(list(encoder.segmenter(SENTENCES)), cached))


def test_a_padded_batch_gives_what_the_published_model_gives_each_segment(published):
    encoder, whole = build(published, layers=[1, 4]).eval(), AutoModel.from_pretrained(published)
    if whole.config.model_type == "big_bird":
        whole.set_attention_type("original_full")
    whole = whole.encoder if whole.config.is_encoder_decoder else whole
    expected = []
    for segment in encoder.segmenter(SENTENCES):
        ids = encoder.segmenter.prefix + segment.subwords + encoder.segmenter.suffix
        states = whole(torch.tensor([ids]), output_hidden_states=True).hidden_states
        expected.append(torch.cat([states[1], states[4]], dim=2)[0, 1:-1])
    assert len({len(rows) for rows in expected}) > 1
    torch.testing.assert_close(encode(encoder), torch.cat(expected), atol=1e-4, rtol=0)


def test_the_cache_changes_neither_vectors_nor_gradients(published):
    encoder = build(published, trainable_layers=1)
    trained = [weight for weight in encoder.parameters() if weight.requires_grad]
    direct, cached = encode(encoder), encode(encoder, cached=True)
    torch.testing.assert_close(cached, direct, atol=5e-3, rtol=5e-3)
    gradients = [
        torch.autograd.grad(vectors[:, -1].mean(), trained, materialize_grads=True)
        for vectors in (direct, cached)
    ]
    assert any(gradient.any() for gradient in gradients[0])
    torch.testing.assert_close(*gradients, atol=5e-3, rtol=5e-3)


def test_a_layer_is_dropped_whole_or_the_architecture_is_refused(published):
    if AutoConfig.from_pretrained(published).model_type in ("big_bird", "electra"):
        first, second, _ = encode(build(published, layers=[1, 2, 3], dropped_layers=[2])).chunk(
            3, 1
        )
        assert torch.equal(first, second)
    else:
        with pytest.raises(CorefError, match="dropped_layers does not support"):
            build(published, dropped_layers=[2])


def test_it_is_built_again_from_an_archives_files(published, tmp_path):
    encoder = build(published).eval()
    encoder.save_files(tmp_path)
    again = build(published, files=str(tmp_path)).eval()
    again.load_state_dict(encoder.state_dict())
    assert torch.equal(encode(again), encode(encoder))


@pytest.mark.slow
@torch.no_grad()
def test_int8_stays_close_or_is_refused(published, kernels):
    encoder = build(published).eval()
    if encoder.transformer.config.model_type == "longformer":
        with pytest.raises(CorefError, match="does not support longformer"):
            Int8Runtime(encoder)
        return
    for name, weight in encoder.named_parameters():
        if "relative_attention_bias" in name:
            weight *= 20  # as in a trained T5, so that it is missed if the export leaves it out
    exact = encode(encoder)
    encoder.runtime = Int8Runtime(encoder)
    assert 0 < (encode(encoder) - exact).norm() / exact.norm() < 0.05


@pytest.mark.parametrize("kind", ["xlnet", "funnel", "bart"])
def test_an_unsupported_architecture_is_refused_by_name(kind, tmp_path):
    AutoConfig.for_model(kind).save_pretrained(tmp_path)
    with pytest.raises(CorefError, match=f"{kind}, is not supported"):
        TransformerEncoder(str(tmp_path))
