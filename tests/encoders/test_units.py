import pytest
import tiny
import torch
from allennlp.common import Params
from torch import nn

from coref_plugin.encoders.adapters import within
from coref_plugin.encoders.encoder import TransformerEncoder
from coref_plugin.encoders.int8 import Int8Runtime
from coref_plugin.encoders.layer_stack import find_layers
from coref_plugin.encoders.units import Units
from coref_plugin.errors import CorefError


def gated(**keys):
    keys |= {"model_name": tiny.ENCODER, "lora": {"layers": 3, "rank": 4, "prunable": True}}
    return TransformerEncoder.from_params(Params(keys)).eval()


def pruned(**keys):
    """Every other head and unit is closed, and all else has moved from where it starts."""
    torch.manual_seed(0)
    encoder = gated(**keys)
    for parameter in encoder.adapters.parameters():
        parameter.data += 0.2 * torch.randn_like(parameter)
    for units in within(encoder, Units):
        units.gates.data[::2] = 0
    return encoder


def encode(encoder):
    return torch.cat(encoder(list(encoder.segmenter([["Mira", "left", ".", "She", "ran"]]))))


def test_new_gates_change_nothing():
    assert torch.equal(encode(gated()), encode(TransformerEncoder(tiny.ENCODER).eval()))


@pytest.mark.parametrize("dropped", [[], [2]])
@torch.no_grad()
def test_cutting_leaves_smaller_maps_and_the_same_vectors(dropped):
    encoder = pruned(dropped_layers=dropped)
    stack, exact = find_layers(encoder.transformer), encode(encoder)
    encoder.adapters.clear_pruned(stack)
    torch.testing.assert_close(encode(encoder), exact)
    encoder.runtime = Int8Runtime(encoder)
    assert (encode(encoder) - exact).norm() < 0.05 * exact.norm()
    encoder.runtime = None
    encoder.merge_adapters()
    torch.testing.assert_close(encode(encoder), exact, atol=1e-4, rtol=0)
    shapes = [tuple(each.weight.shape) for each in within(stack[0], nn.Linear)]
    assert shapes == [(16, 32)] * 3 + [(32, 16), (16, 32), (32, 16)]


def test_further_training_opens_no_gate():
    encoder = pruned(trainable_layers=-1)
    encode(encoder)[:, 0].sum().backward()
    for units in within(encoder, Units):
        assert not units.gates.grad[::2].any() and units.gates.grad[1::2].all()


def test_another_layout_is_refused():
    with pytest.raises(CorefError, match="laid out like BERT"):
        Units(nn.TransformerEncoderLayer(8, 2), "heads")
