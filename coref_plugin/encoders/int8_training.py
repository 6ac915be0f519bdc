"""Frozen linear maps in 8-bit integers, forwards and backwards, to train adapters on a CPU.

The rounding adds less noise than dropout would, and the adapters learn to bear it.
"""

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any

import torch
from torch import Tensor, nn

from coref_plugin.encoders.smoothing import scales_for_peaks
from coref_plugin.errors import CorefError

_MIDDLE = 64  # inputs take 7 bits: with 8, sums overflow on CPUs that have AVX2 but not VNNI


class _Product:
    """x @ weight.T, with a scale for each row of x and of the weight."""

    def __init__(self, weight: Tensor) -> None:
        self._scales = weight.abs().amax(1).clamp(min=1e-12) / 127
        whole = (weight / self._scales[:, None]).round().to(torch.int8).contiguous()
        self._packed = torch.ops.onednn.qlinear_prepack(whole, None)
        self._zeros = torch.zeros(len(weight), dtype=torch.long)

    def __call__(self, inputs: Tensor) -> Tensor:
        rows = inputs.flatten(0, -2)
        peaks = torch.maximum(rows.amax(1, keepdim=True), -rows.amin(1, keepdim=True))
        steps = peaks.clamp_(min=1e-20) / (_MIDDLE - 1)
        whole = (rows / steps).add_(_MIDDLE + 0.5).to(torch.uint8)
        weight = (self._packed, self._scales, self._zeros, None)
        output: tuple[Any, ...] = (1.0, 0, torch.float32, "none", [], "")
        product = torch.ops.onednn.qlinear_pointwise(whole, 1.0, _MIDDLE, *weight, *output)
        return product.mul_(steps).view(*inputs.shape[:-1], -1)


class _Linear:
    def __init__(self, linear: nn.Linear, smoothing: Tensor) -> None:
        self._linear = linear
        self._shrink = 1 / smoothing
        self._product = _Product(linear.weight * smoothing)

    @cached_property
    def backward(self) -> _Product:
        return _Product(self._linear.weight.T)

    def forward(self, inputs: Tensor) -> Tensor:
        product, bias = self._product(inputs * self._shrink), self._linear.bias
        return product if bias is None else product.add_(bias)

    def __call__(self, inputs: Tensor) -> Tensor:
        return _StraightThrough.apply(inputs, self)


class _StraightThrough(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, inputs: Tensor, linear: _Linear) -> Tensor:
        ctx.linear = linear
        return linear.forward(inputs)

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor, None]:
        return ctx.linear.backward(gradients[0]), None


def int8_linears(
    samples: Mapping[nn.Linear, Tensor],
) -> dict[nn.Linear, Callable[[Tensor], Tensor]]:
    """Stand-ins for those of the maps in `samples` that are frozen, for inputs like theirs."""
    if not hasattr(torch.ops.onednn, "qlinear_pointwise"):
        raise CorefError("this build of torch has no oneDNN: set int8_training to false")
    return {
        linear: _Linear(linear, scales_for_peaks(rows))
        for linear, rows in samples.items()
        if not linear.weight.requires_grad
    }
