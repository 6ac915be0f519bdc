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
from coref_plugin.training.refitting import Surgeon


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


def test_passing_over_what_is_closed_changes_no_vector_or_gradient():
    def step(encoder):
        vectors = encode(encoder)
        vectors[:, 0].sum().backward()
        return vectors, [parameter.grad for parameter in encoder.adapters.parameters()]

    narrow, whole, widths = pruned(trainable_layers=-1), pruned(trainable_layers=-1), []
    for linear in within(whole.transformer, nn.Linear):
        linear.forward = linear.forward  # a map that has a stand-in is run whole
    for each in narrow, whole:
        activation = find_layers(each.transformer)[0].intermediate
        activation.register_forward_hook(lambda *call: widths.append(call[-1].size(-1)))
    torch.testing.assert_close(step(narrow), step(whole), atol=1e-4, rtol=1e-4)
    assert widths == [16, 32]


def test_a_surgeon_sees_the_same_of_a_map_that_passes_over_what_is_closed():
    def moments(is_whole):
        encoder = pruned(trainable_layers=-1)
        reader, update, units = next(encoder.adapters.readers(find_layers(encoder.transformer)))
        if is_whole:
            reader.forward = reader.forward
        surgeon = Surgeon(reader, update, units)
        encode(encoder)[:, 0].sum().backward()
        return surgeon.state_dict()

    torch.testing.assert_close(moments(False), moments(True), atol=1e-4, rtol=1e-4)
