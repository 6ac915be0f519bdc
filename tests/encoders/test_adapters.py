import pytest
import tiny
import torch
from allennlp.common import Params

from coref_plugin.encoders.encoder import TransformerEncoder
from coref_plugin.encoders.int8 import Int8Runtime
from coref_plugin.errors import CorefError

SENTENCES = [["Mira", "left", "."], ["She", "ran", "home", "."]]


def adapted(seed=0, **keys):
    """With adapters that have moved away from zero."""
    keys = {"model_name": tiny.ENCODER, "lora": {"layers": 2, "rank": 4}, "dropout": False} | keys
    torch.manual_seed(seed)
    encoder = TransformerEncoder.from_params(Params(keys))
    for parameter in encoder.adapters.parameters():
        parameter.data.normal_(std=0.2)
    return encoder


def encode(encoder, cached=False):
    return torch.cat(encoder(list(encoder.segmenter(SENTENCES)), cached))


def distance(one, other):
    return ((one - other).norm() / other.norm()).item()


def test_new_adapters_change_nothing():
    keys = {"model_name": tiny.ENCODER, "lora": {"layers": 2}}
    fresh = TransformerEncoder.from_params(Params(keys))
    assert torch.equal(encode(fresh), encode(TransformerEncoder(tiny.ENCODER)))


@pytest.mark.parametrize(("top", "trained"), [(0, ""), (1, "3"), (3, "23"), (-1, "23")])
def test_only_the_top_adapters_train(top, trained):
    parameters = adapted(trainable_layers=top).named_parameters()
    layers = {tuple(name.split(".")[:2]) for name, p in parameters if p.requires_grad}
    assert layers == {("adapters", number) for number in trained}


@torch.no_grad()
def test_merging_and_int8_keep_the_adapters_effect():
    encoder = adapted().eval()
    exact = encode(encoder)
    assert distance(encode(TransformerEncoder(tiny.ENCODER)), exact) > 0.2
    encoder.runtime = Int8Runtime(encoder)
    assert distance(encode(encoder), exact) < 0.05
    encoder.runtime = None
    encoder.merge_adapters()
    assert encoder.adapters is None
    assert distance(encode(encoder), exact) < 1e-5


@pytest.mark.parametrize("top", [0, 1])
def test_the_cache_tells_adapters_apart(top):
    for encoder in (adapted(seed, trainable_layers=top) for seed in (1, 2)):
        assert distance(encode(encoder, cached=True), encode(encoder)) < 0.01


@pytest.mark.parametrize("cached", [False, True])
def test_int8_training_gives_nearly_the_same_gradient_and_leaves_prediction_exact(cached):
    gradients, predictions = [], []
    for int8 in (False, True):
        encoder = adapted(trainable_layers=-1, int8_training=int8)
        encode(encoder, cached)[:, :4].sum().backward()
        gradients.append(torch.cat([p.grad.flatten() for p in encoder.adapters.parameters()]))
        predictions.append(encode(encoder.eval()))
    assert 0 < distance(*gradients) < 0.1
    assert torch.equal(*predictions)


def test_more_adapted_layers_than_there_are_is_refused():
    with pytest.raises(CorefError, match="lora.layers must be from 1 to 3"):
        adapted(lora={"layers": 6})
