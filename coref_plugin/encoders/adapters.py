"""LoRA (Hu et al. 2022): low-rank updates to the linear maps of an encoder's top layers.

The adapters lie beside the transformer and not inside it, so its tensors keep their published
names and values, and a slim archive can leave them all out.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import TypeVar

import torch
from allennlp.common import FromParams
from torch import Tensor, nn

from coref_plugin.encoders.units import Units
from coref_plugin.errors import CorefError

_Part = TypeVar("_Part", bound=nn.Module)


class LowRank(nn.Module):
    """Starts at zero, so that adding one to a trained model changes nothing."""

    def __init__(self, linear: nn.Linear, rank: int) -> None:
        super().__init__()
        bound = linear.in_features**-0.5
        self.down = nn.Parameter(torch.empty(rank, linear.in_features).uniform_(-bound, bound))
        self.up = nn.Parameter(torch.zeros(linear.out_features, rank))

    def forward(self, _linear: nn.Module, inputs: tuple[Tensor], output: Tensor) -> Tensor:
        return output + inputs[0] @ self.down.T @ self.up.T

    def to_some(self, linear: nn.Linear, kept: Tensor, input: Tensor) -> Tensor:
        """The `kept` outputs of the updated map."""
        weight = torch.addmm(linear.weight[kept], self.up.index_select(0, kept), self.down)
        return nn.functional.linear(input, weight, linear.bias[kept])

    def from_some(self, linear: nn.Linear, kept: Tensor, scales: Tensor, input: Tensor) -> Tensor:
        """The updated map, given its `kept` inputs alone. `scales` are for all its inputs."""
        own, down = (matrix.index_select(1, kept) for matrix in (linear.weight, self.down))
        weight = torch.addmm(own, self.up, down) * scales[kept]
        return nn.functional.linear(input, weight, linear.bias)


class Adapters(nn.ModuleDict, FromParams):
    """An update of rank `rank` for each linear map in the top `layers` of `stack`.

    The keys are the layers' numbers, from 1. With `prunable`, their heads and units have gates.
    """

    def __init__(
        self, stack: Sequence[nn.Module], layers: int, rank: int = 32, prunable: bool = False
    ) -> None:
        if not 1 <= layers <= len(stack) or rank < 1:
            raise CorefError(
                f"lora.layers must be from 1 to {len(stack)}, and lora.rank at least 1; "
                f"they are {layers} and {rank}"
            )
        super().__init__()
        for number, layer in list(enumerate(stack, 1))[-layers:]:
            parts = nn.ModuleList(LowRank(linear, rank) for linear in linears(layer))
            if prunable and parts:  # a dropped layer has none
                parts.extend([Units(layer, "heads"), Units(layer, "units")])
            self[str(number)] = parts

    @contextmanager
    def applied(self, stack: Sequence[nn.Module]) -> Iterator[None]:
        updates = dict(self._pairs(stack))
        narrowed: dict[nn.Linear, Callable[[Tensor], Tensor]] = {}
        with ExitStack() as hooks:
            for layer, units in self._gated(stack):
                *makers, reader = units.maps(layer)
                # A stand-in in int8 holds the whole of its map.
                if units.gates.all() or "forward" in vars(reader):
                    hooks.enter_context(reader.register_forward_pre_hook(units))
                    continue
                scales = units.scales()
                kept = scales.nonzero().squeeze(1)
                narrowed |= {m: partial(updates.pop(m).to_some, m, kept) for m in makers}
                narrowed[reader] = partial(updates.pop(reader).from_some, reader, kept, scales)
            for linear, update in updates.items():
                hooks.enter_context(linear.register_forward_hook(update))
            with standing_in(narrowed):
                yield

    @torch.no_grad()
    def merge_into(self, stack: Sequence[nn.Module]) -> None:
        """Gives each map a new weight. The old tensor, which may be shared, is left as it is."""
        for linear, update in self._pairs(stack):
            merged = torch.addmm(linear.weight, update.up, update.down)
            linear.weight = nn.Parameter(merged, requires_grad=False)
        for layer, units in self._gated(stack):
            units.cut(layer)

    @torch.no_grad()
    def clear_pruned(self, stack: Sequence[nn.Module]) -> None:
        """Zeros what no output depends on, so that it takes no room in an archive."""
        updates = dict(self._pairs(stack))
        for layer, units in self._gated(stack):
            *makers, reader = units.maps(layer)
            closed = units.scales() == 0
            updates[reader].down.masked_fill_(closed, 0)
            for maker in makers:
                updates[maker].up.masked_fill_(closed[:, None], 0)

    def readers(self, stack: Sequence[nn.Module]) -> Iterator[tuple[nn.Linear, LowRank, Units]]:
        """For each set of gates, the map that reads through them and its update."""
        updates = dict(self._pairs(stack))
        for layer, units in self._gated(stack):
            reader = units.maps(layer)[-1]
            yield reader, updates[reader], units

    def _pairs(self, stack: Sequence[nn.Module]) -> Iterator[tuple[nn.Linear, LowRank]]:
        for number, parts in self.items():
            yield from zip(linears(stack[int(number) - 1]), within(parts, LowRank), strict=True)

    def _gated(self, stack: Sequence[nn.Module]) -> Iterator[tuple[nn.Module, Units]]:
        for number, parts in self.items():
            yield from ((stack[int(number) - 1], units) for units in within(parts, Units))


@contextmanager
def standing_in(forwards: Mapping[nn.Linear, Callable[[Tensor], Tensor]]) -> Iterator[None]:
    for linear, forward in forwards.items():
        vars(linear)["forward"] = forward
    try:
        yield
    finally:
        for linear in forwards:
            del vars(linear)["forward"]


def linears(network: nn.Module) -> list[nn.Linear]:
    return within(network, nn.Linear)


def within(network: nn.Module, kind: type[_Part]) -> list[_Part]:
    return [module for module in network.modules() if isinstance(module, kind)]
