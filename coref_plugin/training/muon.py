"""Muon (Jordan et al. 2024), which trains the narrow head in fewer epochs than Adam does.

torch's own takes matrices alone, and works in bfloat16, which most CPUs only emulate.
"""

from typing import Any

import torch
from allennlp.training.optimizers import Optimizer, make_parameter_groups
from torch import Tensor

_MIN_SIDE = 16  # anything thinner is a scorer's last layer or a small table
_NEWTON_SCHULZ = (3.4445, -4.7750, 2.0315)


@Optimizer.register("coref_muon")
class Muon(Optimizer, torch.optim.Optimizer):
    """Orthogonalised momentum for matrices; AdamW for the rest, and where `orthogonal` is false."""

    def __init__(
        self,
        model_parameters: list[tuple[str, torch.nn.Parameter]],
        parameter_groups: list[Any] | None = None,
        lr: float = 2e-3,
        weight_decay: float = 0.1,
        momentum: float = 0.9,
    ) -> None:
        defaults = {
            "lr": lr,
            "weight_decay": weight_decay,
            "momentum": momentum,
            "orthogonal": True,
        }
        super().__init__(make_parameter_groups(model_parameters, parameter_groups), defaults)

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]  # the trainer passes no closure
        for group in self.param_groups:
            for parameter in (p for p in group["params"] if p.grad is not None):
                is_matrix = parameter.dim() == 2 and min(parameter.shape) >= _MIN_SIDE
                direction = _orthogonal if is_matrix and group["orthogonal"] else _adam
                update = direction(parameter.grad, self.state[parameter], group["momentum"])
                parameter.mul_(1 - group["lr"] * group["weight_decay"])
                parameter.sub_(update, alpha=group["lr"])


def _average(state: dict[str, Any], name: str, value: Tensor, decay: float) -> Tensor:
    if name not in state:
        state[name] = torch.zeros_like(value)
    return state[name].lerp_(value, 1 - decay)


def _adam(gradient: Tensor, state: dict[str, Any], momentum: float) -> Tensor:
    state["steps"] = steps = state.get("steps", 0) + 1
    mean = _average(state, "mean", gradient, momentum) / (1 - momentum**steps)
    square = _average(state, "square", gradient.square(), 0.98) / (1 - 0.98**steps)
    return mean / (square.sqrt() + 1e-8)


def _orthogonal(gradient: Tensor, state: dict[str, Any], momentum: float) -> Tensor:
    """The nearest orthogonal matrix, roughly, at the size of a typical step of Adam's."""
    update = gradient.lerp(_average(state, "mean", gradient, momentum), momentum)
    tall = update.size(0) > update.size(1)
    update = (update.T if tall else update) / (update.norm() + 1e-12)
    a, b, c = _NEWTON_SCHULZ
    # Iterate on the small square side, and touch the long one only at the two ends.
    gram = update @ update.T
    whitening = identity = torch.eye(len(gram), device=gram.device)
    for _ in range(4):
        factor = torch.addmm(a * identity + b * gram, gram, gram, alpha=c)
        whitening, gram = factor @ whitening, factor @ gram @ factor
    update = whitening @ update * 0.2 * update.size(1) ** 0.5
    return update.T if tall else update
