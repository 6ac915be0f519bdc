"""Muon (Jordan et al. 2024), which trains the narrow head in fewer epochs than Adam does.

torch's own takes matrices alone, and works in bfloat16, which most CPUs only emulate.
"""

from typing import Any

import torch
from allennlp.training.optimizers import Optimizer, make_parameter_groups
from more_itertools import map_reduce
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
            parameters = [p for p in group["params"] if p.grad is not None]
            # Matrices of one shape go together: adapters come by the hundred, and each is small.
            for shape, alike in map_reduce(parameters, lambda p: p.shape).items():
                gradients, states = [p.grad for p in alike], [self.state[p] for p in alike]
                if len(shape) == 2 and min(shape) >= _MIN_SIDE and group["orthogonal"]:
                    updates = _orthogonal(gradients, states, group["momentum"])
                else:
                    updates = [_adam(*pair, group["momentum"]) for pair in zip(gradients, states)]
                torch._foreach_mul_(alike, 1 - group["lr"] * group["weight_decay"])
                torch._foreach_sub_(alike, updates, alpha=group["lr"])


def _average(state: dict[str, Any], name: str, value: Tensor, decay: float) -> Tensor:
    if name not in state:
        state[name] = torch.zeros_like(value)
    return state[name].lerp_(value, 1 - decay)


def _adam(gradient: Tensor, state: dict[str, Any], momentum: float) -> Tensor:
    state["steps"] = steps = state.get("steps", 0) + 1
    mean = _average(state, "mean", gradient, momentum) / (1 - momentum**steps)
    square = _average(state, "square", gradient.square(), 0.98) / (1 - 0.98**steps)
    return mean / (square.sqrt() + 1e-8)


def _orthogonal(
    gradients: list[Tensor], states: list[dict[str, Any]], momentum: float
) -> list[Tensor]:
    """The nearest orthogonal matrices, roughly, at the size of a typical step of Adam's."""
    means = [_average(state, "mean", each, momentum) for each, state in zip(gradients, states)]
    update = torch.stack(gradients).lerp_(torch.stack(means), momentum)
    tall = update.size(1) > update.size(2)
    update = (update.mT if tall else update) / (update.norm(dim=(1, 2), keepdim=True) + 1e-12)
    a, b, c = _NEWTON_SCHULZ
    # Iterate on the small square side, and touch the long one only at the two ends.
    gram = update @ update.mT
    whitening = identity = torch.eye(gram.size(1), device=gram.device)
    for _ in range(4):
        factor = torch.baddbmm(a * identity + b * gram, gram, gram, alpha=c)
        whitening, gram = factor @ whitening, factor @ gram @ factor
    update = whitening @ update * (0.2 * update.size(2) ** 0.5)
    return list((update.mT if tall else update).contiguous())
