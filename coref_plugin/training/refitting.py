"""Optimal brain surgeon (Hassibi and Stork 1993): what is left of a layer stands in for what goes.

The loss's curvature in a linear map is taken to be the product of two second moments, of the map's
inputs and of the gradients at its outputs (Martens and Grosse 2015).
"""

import torch
from allennlp.common.util import is_distributed
from torch import Tensor, nn

from coref_plugin.encoders.adapters import LowRank
from coref_plugin.encoders.units import Units

_DAMPING = 0.01  # of a moment's mean diagonal
_CHUNK = 2048  # rows that are added to the moments at once
_LEAST_NORM = 3**-0.5  # of a row of `LowRank.down`, which is about this long when it is new


class Surgeon:
    """For the map that reads one layer's heads, or its units. It watches until `refit`."""

    def __init__(self, reader: nn.Linear, update: LowRank, units: Units) -> None:
        self._reader, self._update, self._units = reader, update, units
        self._rows: list[tuple[Tensor, Tensor]] = []
        self._moments: dict[str, Tensor] = {}
        self._hook = reader.register_forward_hook(self._watch)

    @torch.no_grad()
    def costs(self, block: int) -> Tensor:
        """For each gate, what the loss rises by as it goes with its `block`, cheapest first.

        A gate that is closed already has -inf.
        """
        inputs, gradients = self._damped()
        is_open = self._units.gates != 0
        left, columns = is_open.nonzero().squeeze(1), self._units.scales() != 0
        weight = torch.linalg.cholesky(gradients).T @ self._weight()[:, columns]
        inverse = inputs[columns][:, columns].inverse()
        width = len(columns) // len(is_open)
        costs, last = weight.new_full(is_open.shape, -torch.inf), 0.0
        while count := len(left):
            own = inverse.view(count, width, count, width).diagonal(dim1=0, dim2=2).movedim(2, 0)
            parts = weight.T.reshape(count, width, -1)
            each = (parts * (own.inverse() @ parts)).sum((1, 2))
            goes = torch.zeros_like(left, dtype=torch.bool)
            goes[each.argsort()[: count % block or block]] = True
            out = goes.repeat_interleave(width)
            shift = torch.linalg.solve(inverse[out][:, out], torch.cat([weight.T, inverse], 1)[out])
            own_shift, others = shift[:, : len(weight)], shift[:, len(weight) :][:, ~out]
            # Each cost supposes that the blocks before it are gone, so it must rank above them.
            last = max(float((own_shift * weight.T[out]).sum()), last * 1.001, 1e-20)
            costs[left[goes]] = last
            weight = weight[:, ~out] - weight[:, out] @ others
            inverse = inverse[~out][:, ~out] - inverse[~out][:, out] @ others
            left = left[~goes]
        return costs.float()

    @torch.no_grad()
    def refit(self, closed: Tensor) -> None:
        """Gives the adapter the update, of its own rank, that best makes up for these gates."""
        self._hook.remove()
        inputs, gradients = self._damped()
        self._moments = {}
        kept = ~closed.repeat_interleave(len(inputs) // len(closed))
        if kept.all():
            return
        roots = torch.linalg.cholesky(inputs[kept][:, kept])
        fitted = torch.cholesky_solve(inputs[kept] @ self._weight().T, roots).T
        wanted = fitted - self._reader.weight[:, kept]
        # The nearest matrix of that rank, by what the loss would notice.
        metric, up, down = torch.linalg.cholesky(gradients).T, self._update.up, self._update.down
        basis = torch.linalg.svd(metric @ wanted @ roots, full_matrices=False).U[:, : len(down)]
        nearest = torch.linalg.solve(metric, basis) @ (basis.T @ metric @ wanted)
        # With factors of like size, a step of the optimiser disturbs their product least.
        left, sizes, right = torch.linalg.svd(nearest, full_matrices=False)
        rank = basis.size(1)
        norms = sizes[:rank].sqrt().clamp(min=_LEAST_NORM)
        up.zero_()[:, :rank] = left[:, :rank] * sizes[:rank] / norms
        down[:rank, kept] = (right[:rank] * norms[:, None]).to(down)

    def state_dict(self) -> dict[str, Tensor]:
        self._add_rows()
        return self._moments

    def load_state_dict(self, state_dict: dict[str, Tensor]) -> None:
        self._moments = {name: each.to(self._reader.weight) for name, each in state_dict.items()}

    def _weight(self) -> Tensor:
        return torch.addmm(self._reader.weight, self._update.up, self._update.down).double()

    def _watch(self, _reader: nn.Module, inputs: tuple[Tensor], output: Tensor) -> None:
        def keep(gradient: Tensor) -> None:
            rows = given = inputs[0].detach().flatten(0, -2)
            if given.size(1) < len(scales := self._units.scales().detach()):  # the open ones alone
                rows = given.new_zeros(len(given), len(scales))
                rows[:, scales != 0] = given * scales[scales != 0].to(given)
            self._rows.append((rows, gradient.flatten(0, -2)))
            if sum(len(rows) for rows, _ in self._rows) >= _CHUNK:
                self._add_rows()

        if output.requires_grad:
            output.register_hook(keep)

    def _add_rows(self) -> None:
        if not self._rows:
            return
        inputs, gradients = (torch.cat(parts).float() for parts in zip(*self._rows))
        self._rows = []
        # A token counts by the root of its gradient's size, and so padding not at all.
        weights = gradients.nan_to_num_(0, 0, 0).norm(dim=1, keepdim=True).sqrt()
        with torch.autocast(inputs.device.type, enabled=False):
            sums = {
                "inputs": (inputs * weights).T @ inputs,
                "weights": weights.sum(),
                "gradients": gradients.T @ gradients,
            }
        self._moments = {name: self._moments.get(name, 0) + each for name, each in sums.items()}

    def _damped(self) -> tuple[Tensor, Tensor]:
        sums = {name: each.clone() for name, each in self.state_dict().items()}
        if is_distributed():  # or each worker would cut its own units
            for each in sums.values():
                torch.distributed.all_reduce(each)
        return _with_ridge(sums["inputs"] / sums["weights"]), _with_ridge(sums["gradients"])


def _with_ridge(moment: Tensor) -> Tensor:
    ridge = _DAMPING * moment.diagonal().mean()
    return moment.double() + ridge * torch.eye(len(moment), device=moment.device)
