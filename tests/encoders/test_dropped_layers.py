import pytest
import tiny
import torch
from allennlp.common import Params

from coref_plugin.encoders.encoder import TransformerEncoder
from coref_plugin.encoders.int8 import Int8Runtime
from coref_plugin.errors import CorefError


def build(**keys):
    return TransformerEncoder.from_params(Params({"model_name": tiny.ENCODER} | keys)).eval()


@torch.no_grad()
def encode(encoder, cached=False):
    return torch.cat(encoder(list(encoder.segmenter([["Mira", "ran", "home", "."]])), cached))


def test_the_other_layers_keep_their_numbers_and_their_names():
    whole, dropped = build(layers=[1, 2]), build(layers=[1, 2, 3], dropped_layers=[2])
    first, second, _ = encode(dropped).chunk(3, dim=1)
    assert torch.equal(first, second)
    assert torch.equal(first, encode(whole).chunk(2, dim=1)[0])
    assert set(dropped.state_dict()) == {n for n in build().state_dict() if ".layer.1." not in n}


def test_every_way_to_encode_passes_over_the_layer():
    encoder = build(dropped_layers=[2], lora={"layers": 3}, trainable_layers=1)
    shorter = build()
    del shorter.transformer.encoder.layer[1]
    shorter.layers = [2]
    wanted = encode(shorter)
    found = [encode(encoder, cached=True), encode(encoder, cached=True), encode(encoder)]
    encoder.runtime = Int8Runtime(encoder)
    for each in [*found, encode(encoder)]:
        assert (each - wanted).norm() < 0.05 * (
            encode(build()) - wanted
        ).norm() + 0.02 * each.norm()
    assert torch.equal(found[2], wanted)


@pytest.mark.parametrize("number", [0, 3, 4, -1])
def test_only_a_layer_below_the_last_one_read_can_go(number):
    with pytest.raises(CorefError, match=f"dropped_layers has {number}"):
        build(dropped_layers=[number])
