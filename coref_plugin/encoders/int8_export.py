"""Converts an encoder to an ONNX file with 8-bit weights."""

import logging
import warnings
from copy import deepcopy
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import torch
from torch import Tensor, nn

from coref_plugin.encoders import layer_stack, smoothing
from coref_plugin.encoders.encoder import TransformerEncoder

RECIPE = 3  # part of the cached file's name: raise it when the conversion changes


class _FusedAttention(torch.autograd.Function):
    """Is exported as ONNX Runtime's own operator, which never builds the table of weights."""

    @staticmethod
    def forward(_ctx: Any, q: Tensor, k: Tensor, v: Tensor, heads: int, scale: float) -> Tensor:
        q, k, v = (rows.unflatten(2, (heads, -1)).transpose(1, 2) for rows in (q, k, v))
        weights = (q @ k.transpose(2, 3) * scale).softmax(dim=3)
        return (weights @ v).transpose(1, 2).flatten(2)

    @staticmethod
    def symbolic(graph: Any, q: Any, k: Any, v: Any, heads: int, scale: float) -> Any:
        name = "com.microsoft::MultiHeadAttention"
        return graph.op(name, q, k, v, num_heads_i=heads, scale_f=scale).setType(q.type())


def _attention(
    _module: nn.Module,
    q: Tensor,
    k: Tensor,
    v: Tensor,
    _mask: None,
    scaling: float | None = None,
    **_: Any,
) -> tuple[Tensor, None]:
    heads, size = int(q.size(1)), int(q.size(3))
    rows = [part.transpose(1, 2).reshape(1, -1, heads * size) for part in (q, k, v)]
    return _FusedAttention.apply(*rows, heads, scaling or size**-0.5), None


class _Layers(nn.Module):
    """The encoder from its word embeddings up. Their table stays in torch."""

    def __init__(self, encoder: TransformerEncoder) -> None:
        from transformers import AttentionInterface

        super().__init__()
        shared = {id(tensor): tensor for tensor in encoder.transformer.parameters()}
        self.transformer = deepcopy(encoder.transformer, shared).eval()
        if encoder.adapters:
            encoder.adapters.merge_into(layer_stack.find_layers(self.transformer))
        # The fused operator takes no mask, and a sliding window needs one.
        fused = "sliding_attention" not in (
            getattr(self.transformer.config, "layer_types", None) or ()
        )
        AttentionInterface.register("coref_onnx", _attention)
        self.transformer.set_attn_implementation("eager")
        if fused and self.transformer._supports_attention_backend:
            self.transformer.set_attn_implementation("coref_onnx")
        self._layers = encoder.layers

    def forward(self, embedded: Tensor) -> tuple[Tensor, ...]:
        states = self.transformer(inputs_embeds=embedded, output_hidden_states=True).hidden_states
        return tuple(states[layer] for layer in self._layers)


def _smooth(network: nn.Module, sample: Tensor) -> None:
    for linear, scale in smoothing.scales(network, lambda: network(sample)).items():
        linear.weight = nn.Parameter(linear.weight * scale)
        linear.register_forward_pre_hook(lambda _, inputs, by=1 / scale: (inputs[0] * by,))


@torch.inference_mode(False)
@torch.no_grad()
def convert(encoder: TransformerEncoder) -> bytes:
    from onnx import TensorProto
    from onnxruntime.quantization import quantize_dynamic

    sample = encoder.transformer.get_input_embeddings()(smoothing.sample_ids(encoder.segmenter))
    network = _Layers(encoder).eval()
    _smooth(network, sample)
    if window := getattr(encoder.transformer.config, "sliding_window", None):
        # On a text that fits in the window, no mask is made, and so none would be exported.
        sample = sample[:, torch.arange(2 * window + 2) % sample.size(1)]
    with TemporaryDirectory() as folder, warnings.catch_warnings():
        warnings.simplefilter("ignore")  # the tracer's, about shapes that do not change
        exported, quantised = Path(folder, "fp32.onnx"), Path(folder, "int8.onnx")
        torch.onnx.export(
            network,
            (sample,),
            exported,
            input_names=["embedded"],
            dynamic_axes={"embedded": {1: "pieces"}},
            opset_version=20,
            dynamo=False,
        )
        del network
        disabled = logging.root.manager.disable
        logging.disable(logging.WARNING)  # it advises a step that ONNX Runtime takes by itself
        try:
            # With the full range of weights, sums overflow on CPUs that have AVX2 but not VNNI.
            quantize_dynamic(
                exported,
                quantised,
                ["MatMul"],
                per_channel=True,
                reduce_range=True,
                extra_options={"DefaultTensorType": TensorProto.FLOAT},
            )
        finally:
            logging.disable(disabled)
        return quantised.read_bytes()
