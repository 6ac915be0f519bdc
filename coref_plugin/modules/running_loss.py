"""A loss whose graph is freed a passage at a time, so that training memory is bounded."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

import torch
from torch import Tensor, nn

_SCALE = ContextVar("loss_scale", default=1.0)


@contextmanager
def loss_scale(factor: float) -> Iterator[None]:
    """Under float16, small gradients round to 0 unless the loss is scaled up before they are taken.

    The trainer scales the loss that it is given, but by then a `RunningLoss` has taken them.
    """
    token = _SCALE.set(factor)
    try:
        yield
    finally:
        _SCALE.reset(token)


class RunningLoss:
    """Takes each part's gradients at once, and hands them over when the trainer asks.

    The trainer calls `backward` on `total()` as on any loss. Every parameter gets a gradient at
    every step, if only zeros, so processes under DDP never wait for one that does not come.
    """

    def __init__(self, parameters: Iterable[nn.Parameter]) -> None:
        self._parameters = [parameter for parameter in parameters if parameter.requires_grad]
        self._gradients = [torch.zeros_like(parameter) for parameter in self._parameters]
        self._value = self._parameters[0].new_zeros(())

    def add(self, loss: Tensor) -> None:
        self._value += loss.detach()
        if loss.requires_grad:
            scale = _SCALE.get()
            with torch.autocast(loss.device.type, enabled=False):
                parts = torch.autograd.grad(scale * loss, self._parameters, allow_unused=True)
            pairs = [pair for pair in zip(self._gradients, parts) if pair[1] is not None]
            torch._foreach_add_(*zip(*pairs), alpha=1 / scale)

    def total(self) -> Tensor:
        return _HandOver.apply(self._value, self._gradients, *self._parameters)


class _HandOver(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, value: Tensor, gradients: list[Tensor], *_parameters: Tensor) -> Tensor:
        ctx.save_for_backward(*gradients)
        return value.clone()

    @staticmethod
    def backward(ctx: Any, *scale: Tensor) -> tuple[Tensor | None, ...]:
        return None, None, *torch._foreach_mul(ctx.saved_tensors, scale[0])
