"""A two-way LSTM in 8-bit integers on ONNX Runtime.

Each word reads all the recurrent weights, so their size in bytes decides the time.
"""

from functools import cached_property
from typing import Any

import torch
from torch import Tensor, nn

from coref_plugin.encoders import int8_cache
from coref_plugin.encoders.int8 import session

_GATES = [0, 3, 1, 2]  # torch's, in the order of ONNX: input, output, forget, cell
_PEAK = 63  # with more, sums overflow on CPUs that have AVX2 but not VNNI
_GRAPH = """
<ir_version: 9, opset_import: ["": 20, "com.microsoft": 1]>
lstm (float[words, 1, dim] x) => (float[words, 2, 1, {size}] y) {{
    y = com.microsoft.DynamicQuantizeLSTM <direction = "bidirectional", hidden_size = {size}> (
        x, ih, hh, bias, "", "", "", "", ih_scale, zeros, hh_scale, zeros)
}}"""


class Int8Lstm:
    """Stands in for two one-layer LSTMs, of which the second reads from the right."""

    def __init__(self, rightward: nn.Module, leftward: nn.Module) -> None:
        self._both = rightward, leftward

    def __call__(self, words: Tensor) -> Tensor:
        """(words, dim) of one text, to the two outputs side by side."""
        (outputs,) = self._session.run(None, {"x": words[:, None].numpy()})
        return torch.from_numpy(outputs).flatten(1)

    @cached_property
    def _session(self) -> Any:
        key = int8_cache.key_of(tensor for lstm in self._both for tensor in lstm.parameters())
        return session(int8_cache.kept(key, self._converted), threads=1)

    def _converted(self) -> bytes:
        from onnx import numpy_helper, parser

        bias = torch.cat([self._stacked("bias_ih"), self._stacked("bias_hh")], dim=1)
        constants = {"bias": bias}
        for name in "ih", "hh":
            weight = self._stacked(f"weight_{name}").mT  # (directions, inputs, outputs)
            scale = weight.abs().amax(1).clamp(min=1e-12) / _PEAK
            constants |= {name: (weight / scale[:, None]).round().char(), f"{name}_scale": scale}
        constants["zeros"] = torch.zeros_like(scale, dtype=torch.int8)
        model = parser.parse_model(_GRAPH.format(size=scale.size(1) // len(_GATES)))
        model.graph.initializer.extend(
            numpy_helper.from_array(tensor.numpy(), name) for name, tensor in constants.items()
        )
        return model.SerializeToString()

    def _stacked(self, name: str) -> Tensor:
        both = torch.stack([lstm.get_parameter(f"{name}_l0").detach() for lstm in self._both])
        return both.unflatten(1, (len(_GATES), -1))[:, _GATES].flatten(1, 2)
