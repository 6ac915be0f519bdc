"""Stand-ins that export to ONNX as calls of the kernels. They compute nothing in torch."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import pad

from coref_plugin.encoders.smoothing import scales_for_norms

_DOMAIN = "coref"
# As in linear.c.
_BLOCK = 256
_STRIP = 32
_COLUMNS = 16
_WEIGHT_NORM = 200
_WEIGHT_PEAK = 63  # two products with a byte must fit in 16 bits


class Linear:
    """`linear` in 8 bits, for inputs like the rows of `sample`. Their mean goes into the bias."""

    def __init__(self, linear: nn.Linear, sample: Tensor) -> None:
        self._width, depth = linear.weight.shape
        self._extra_inputs, extra_outputs = -depth % _STRIP, -self._width % _COLUMNS
        mean, smoothing = sample.mean(0), scales_for_norms(linear.weight, sample)
        weight = pad(linear.weight * smoothing, (0, self._extra_inputs, 0, extra_outputs))
        self.constants = (
            pad(1 / smoothing, (0, self._extra_inputs)),
            pad(-mean / smoothing, (0, self._extra_inputs)),
            *_packed(weight),
            pad(linear(mean), (0, extra_outputs)),
        )

    def __call__(self, input: Tensor) -> Tensor:
        if self._extra_inputs:
            input = pad(input, (0, self._extra_inputs))
        shape = (*input.shape[:-1], len(self.constants[-1]))
        output = _call("Linear", (input, *self.constants), shape)
        return output if shape[-1] == self._width else output[..., : self._width]


def fits_attention(head_size: int) -> bool:
    return head_size % _COLUMNS == 0


def attention(q: Tensor, k: Tensor, v: Tensor, scale: float) -> Tensor:
    """All are (1, length, heads, size)."""
    return _call("Attention", (q, k, v, torch.tensor([scale])), q.shape)


def take_over_gelu(model: Any) -> None:
    """In an exported model. The approximation by tanh is another function, and is left alone."""
    for node in model.graph.node:
        if node.op_type == "Gelu" and all(each.s == b"none" for each in node.attribute):
            node.domain = _DOMAIN
            del node.attribute[:]


def _call(name: str, inputs: tuple[Tensor, ...], shape: tuple[int, ...]) -> Tensor:
    return torch.onnx.ops.symbolic(
        f"{_DOMAIN}::{name}", inputs, dtype=torch.float32, shape=shape, version=1
    )


def _packed(weight: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """The weights, the value that each 16-bit sum starts from, and the scale of each output."""
    # Rounding the weights of a sum adds less than 6 to their norm.
    by_norm = _by_sum(weight).norm(dim=-1).flatten(1).amax(1) / (_WEIGHT_NORM - 6)
    scales = torch.maximum(weight.abs().amax(1) / _WEIGHT_PEAK, by_norm).clamp(min=1e-20)
    rounded = (weight / scales[:, None]).round().long()
    offsets = (-128 * _by_sum(rounded).sum(-1)).short()  # it wraps around, as the sums do
    return _in_panels(rounded.char().unflatten(1, (-1, 4))), _in_panels(offsets), scales


def _by_sum(weight: Tensor) -> Tensor:
    """(outputs, blocks, 2, weights that are summed together)."""
    whole = pad(weight, (0, -weight.size(1) % _BLOCK))
    return whole.unflatten(1, (-1, _BLOCK // 4, 2, 2)).transpose(2, 3).flatten(3)


def _in_panels(values: Tensor) -> Tensor:
    """(outputs, steps, n) to (panels, steps, outputs of a panel, n)."""
    return values.unflatten(0, (-1, _COLUMNS)).transpose(1, 2).contiguous()
