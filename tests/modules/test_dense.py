import pytest
import torch
from torch import nn

from coref_plugin.modules.dense import Dense


@pytest.mark.parametrize("bias", [True, False])
@pytest.mark.parametrize("rows", [(0,), (3,), (256,), (257,), (7, 301)])
def test_it_predicts_what_a_plain_linear_map_does(rows, bias, monkeypatch):
    monkeypatch.setattr("coref_plugin.modules.dense._FEWEST_PRODUCTS", 1)
    dense = Dense(24, 10, bias=bias)
    inputs = torch.randn(24, *rows).movedim(0, -1)
    with torch.inference_mode():
        expected = nn.functional.linear(inputs, dense.weight, dense.bias)
        torch.testing.assert_close(dense(inputs), expected)


def test_it_learns_and_follows_autocast(monkeypatch):
    monkeypatch.setattr("coref_plugin.modules.dense._FEWEST_PRODUCTS", 1)
    dense, inputs = Dense(24, 10), torch.ones(300, 24)
    dense(inputs).sum().backward()
    assert dense.bias.grad.tolist() == [300] * 10
    with torch.no_grad(), torch.autocast("cpu", torch.bfloat16):
        assert dense(inputs).dtype == torch.bfloat16
