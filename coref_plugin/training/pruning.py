"""Closes the gates of the heads and feed-forward units that the loss depends on least."""

from typing import Any

import torch
from allennlp.training.callbacks import TrainerCallback
from more_itertools import map_reduce
from torch import Tensor

from coref_plugin.encoders.adapters import within
from coref_plugin.encoders.layer_stack import find_layers
from coref_plugin.encoders.units import Units
from coref_plugin.errors import CorefError
from coref_plugin.training.refitting import Surgeon

_FADING = 0.98  # of importance, at each step
_BLOCKS = {"heads": 1, "units": 32}  # how many go at once: int8 kernels want round sizes


@TrainerCallback.register("coref_pruning")
class Pruning(TrainerCallback):
    """Keeps these shares of the `heads` and `units`, over all layers that have gates, or if
    `even` in each of them.

    After `warm_up` steps, the shares fall along a cubic (Zhu and Gupta 2017) for `steps` more.
    A gate's importance is its mean squared gradient (Molchanov et al. 2019).
    With `refit`, all go as the warm-up ends, and the adapters are refitted to make up for them.
    """

    def __init__(
        self,
        serialization_dir: str,
        steps: int | None = None,
        heads: float = 1.0,
        units: float = 1.0,
        warm_up: int = 30,
        even: bool = False,
        refit: bool = False,
    ) -> None:
        super().__init__(serialization_dir)
        if steps is None:
            if not refit:
                raise CorefError("coref_pruning needs steps, or refit")
            steps = 1
        if not (0 < heads <= 1 and 0 < units <= 1 and steps > 0):
            raise CorefError("coref_pruning keeps shares above 0 and up to 1, in 1 step or more")
        if refit and (steps > 1 or warm_up < 1):
            raise CorefError("with refit, coref_pruning takes no steps, and a warm_up of 1 or more")
        self._shares = {"heads": heads, "units": units}
        self._warm_up, self._steps = warm_up, steps
        self._even, self._refit = even, refit
        self._step = 0
        # (layers, gates) for each kind, and -inf where a gate is closed.
        self._importance: dict[str, Tensor] = {}
        self._surgeons: dict[str, list[Surgeon]] = {}
        self._moments: dict[str, list[dict[str, Tensor]]] = {}  # of a run that is recovered

    def on_start(self, trainer: Any, is_primary: bool = True, **kwargs: Any) -> None:
        super().on_start(trainer, is_primary, **kwargs)
        trained = [each for each in within(trainer.model, Units) if each.gates.requires_grad]
        if not trained:
            raise CorefError(
                "coref_pruning needs model.encoder.lora.prunable, and trainable_layers"
            )
        self._gates: dict[str, list[Any]] = map_reduce(trained, lambda u: u.kind, lambda u: u.gates)
        for kind, gates in self._gates.items():
            table = torch.stack(gates).detach()
            fresh = torch.zeros_like(table).masked_fill(table == 0, -torch.inf)
            self._importance[kind] = self._importance.get(kind, fresh).to(table.device)
        if self._refit and self._step < self._warm_up:
            encoder = trainer.model.encoder
            for reader, update, units in encoder.adapters.readers(find_layers(encoder.transformer)):
                if units in trained:
                    self._surgeons.setdefault(units.kind, []).append(Surgeon(reader, update, units))
            while self._moments:  # they are large, so only the surgeons keep them
                kind, moments = self._moments.popitem()
                for surgeon, own in zip(self._surgeons[kind], moments, strict=True):
                    surgeon.load_state_dict(own)

    @torch.no_grad()
    def on_batch(self, trainer: Any, *_args: Any, is_training: bool = True, **_kwargs: Any) -> None:
        if not is_training:
            return
        self._step += 1
        progress = min(max(self._step - self._warm_up, 0) / self._steps, 1)
        if self._refit and self._step == self._warm_up:
            self._operate()
            progress = 1
        for kind, gates in self._gates.items():
            change = torch.stack([gate * gate.grad for gate in gates]).nan_to_num(0, 0, 0)
            importance = self._importance[kind].mul_(_FADING).add_(change.square())
            share = 1 - (1 - self._shares[kind]) * (1 - (1 - progress) ** 3)
            weakest = _weakest(importance, share, _BLOCKS[kind], self._even)
            importance.masked_fill_(weakest, -torch.inf)
            # At every step, since the optimiser's momentum would open a gate again.
            for gate, closed in zip(gates, importance == -torch.inf):
                gate.masked_fill_(closed, 0)
        if progress == 1:
            encoder = trainer.model.encoder
            encoder.adapters.clear_pruned(find_layers(encoder.transformer))

    def _operate(self) -> None:
        for kind, surgeons in self._surgeons.items():
            costs = torch.stack([each.costs(_BLOCKS[kind]) for each in surgeons])
            closed = _weakest(costs, self._shares[kind], _BLOCKS[kind], self._even)
            closed |= costs == -torch.inf
            for surgeon, own in zip(surgeons, closed):
                surgeon.refit(own)
            self._importance[kind].masked_fill_(closed, -torch.inf)
        self._surgeons = {}

    def state_dict(self) -> dict[str, Any]:
        moments = {kind: [s.state_dict() for s in own] for kind, own in self._surgeons.items()}
        return {"step": self._step, "importance": self._importance, "moments": moments}

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        self._step, self._importance = state_dict["step"], state_dict["importance"]
        self._moments = state_dict.get("moments", {})


def _weakest(importance: Tensor, share: float, block: int, even: bool = False) -> Tensor:
    """(layers, gates): whether each falls outside `share`. Every layer keeps its best block."""
    ranked, order = importance.sort(dim=1, descending=True, stable=True)
    blocks = torch.nn.functional.avg_pool1d(ranked, block, ceil_mode=True)
    if even:  # a block counts by its place in its layer alone
        blocks = torch.where(blocks == -torch.inf, blocks, -torch.arange(blocks.size(1)).to(blocks))
    blocks[:, 0] = torch.inf
    places = blocks.flatten().argsort(descending=True, stable=True).argsort().view_as(blocks)
    falls = places >= max(round(share * blocks.numel()), len(blocks))
    return falls.gather(1, order.argsort(1) // block)
