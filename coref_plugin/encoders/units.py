"""Structured pruning: a gate on each attention head and feed-forward unit of a layer.

As with adapters, the transformer keeps its published tensors until it is loaded for prediction.
Then each head or unit whose gate is 0 is cut out; until then, the adapters pass over it.
"""

import torch
from torch import Tensor, nn

from coref_plugin.errors import CorefError

# For each kind, the maps that compute it and the map that reads it, in BERT and its kin.
_MAPS = {
    "heads": (
        ("attention.self.query", "attention.self.key", "attention.self.value"),
        "attention.output.dense",
    ),
    "units": (("intermediate.dense",), "output.dense"),
}


class Units(nn.Module):
    """One layer's heads, or its feed-forward units. The gates start at 1, and change nothing."""

    def __init__(self, layer: nn.Module, kind: str) -> None:
        super().__init__()
        self.kind = kind
        try:
            head_size = vars(layer.get_submodule("attention.self"))["attention_head_size"]
            *_, reader = self.maps(layer)
        except (AttributeError, KeyError) as error:
            raise CorefError("lora.prunable needs an encoder laid out like BERT") from error
        self._width = head_size if kind == "heads" else 1
        self.gates = nn.Parameter(torch.ones(reader.in_features // self._width))

    def maps(self, layer: nn.Module) -> list[nn.Linear]:
        """The one that reads them comes last."""
        makers, reader = _MAPS[self.kind]
        return [layer.get_submodule(name) for name in (*makers, reader)]  # type: ignore[misc]

    def scales(self) -> Tensor:
        """For each input of the map that reads them. A closed gate gets no gradient."""
        return (self.gates * (self.gates != 0)).repeat_interleave(self._width)

    def forward(self, _reader: nn.Module, inputs: tuple[Tensor]) -> Tensor:
        return inputs[0] * self.scales().to(inputs[0].dtype)

    @torch.no_grad()
    def cut(self, layer: nn.Module) -> None:
        """Gives the maps new, smaller tensors."""
        *makers, reader = self.maps(layer)
        scales = self.scales()
        kept = scales.nonzero().squeeze(1)
        for maker in makers:
            maker.weight, maker.bias = _frozen(maker.weight[kept]), _frozen(maker.bias[kept])
            maker.out_features = len(kept)
        reader.weight = _frozen((reader.weight * scales)[:, kept].contiguous())
        reader.in_features = len(kept)


def _frozen(tensor: Tensor) -> nn.Parameter:
    return nn.Parameter(tensor, requires_grad=False)
