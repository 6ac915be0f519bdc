"""Converts an encoder to an ONNX file with 8-bit weights."""

import logging
import sys
import warnings
from copy import deepcopy
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import torch
from torch import Tensor, nn

from coref_plugin.encoders import avx2, layer_stack, smoothing
from coref_plugin.encoders.avx2 import export as avx2_export
from coref_plugin.encoders.encoder import TransformerEncoder

RECIPE = 8  # raise it when the conversion changes
_WEIGHT_PEAK = 64  # what ONNX Runtime rounds to with `reduce_range`


def recipe() -> str:
    """Part of a cached file's name. Machines of both kinds may share a cache."""
    return f"{RECIPE}{'avx2' * avx2.is_chosen()}"


def _attention(
    _module: nn.Module,
    q: Tensor,
    k: Tensor,
    v: Tensor,
    _mask: None,
    scaling: float | None = None,
    **_: Any,
) -> tuple[Tensor, None]:
    """One operator, which never builds the table of weights."""
    heads, size = int(q.size(1)), int(q.size(3))
    scale = scaling or size**-0.5
    q, k, v = (part.transpose(1, 2) for part in (q, k, v))
    if avx2.is_chosen() and avx2_export.fits_attention(size):
        return avx2_export.attention(q, k, v, scale), None
    rows = [part.reshape(1, -1, heads * size) for part in (q, k, v)]
    settings: dict[str, Any] = {"num_heads": heads, "scale": scale}
    mixed = torch.onnx.ops.symbolic(
        "com.microsoft::MultiHeadAttention",
        rows,
        settings,
        dtype=q.dtype,
        shape=rows[0].shape,
        version=1,
    )
    return mixed, None


class _Layers(nn.Module):
    """The encoder from its word embeddings up. Their table stays in torch."""

    def __init__(self, encoder: TransformerEncoder) -> None:
        super().__init__()
        shared = {id(tensor): tensor for tensor in encoder.transformer.parameters()}
        self.transformer = deepcopy(encoder.transformer, shared).eval()
        if encoder.adapters:
            encoder.adapters.merge_into(layer_stack.find_layers(self.transformer))
        self.transformer.set_attn_implementation("eager")
        self._layers = encoder.layers

    def forward(self, embedded: Tensor) -> tuple[Tensor, ...]:
        states = self.transformer(inputs_embeds=embedded, output_hidden_states=True).hidden_states
        return tuple(states[layer] for layer in self._layers)


def _fuse_attention(transformer: Any) -> None:
    """From here on the network can be exported, but not run."""
    from transformers import AttentionInterface

    # The fused operator takes no mask, and a sliding window needs one.
    slides = "sliding_attention" in (getattr(transformer.config, "layer_types", None) or ())
    if transformer._supports_attention_backend and not slides:
        AttentionInterface.register("coref_onnx", _attention)
        transformer.set_attn_implementation("coref_onnx")


def _smooth(network: nn.Module, sample: Tensor) -> None:
    """The weights are rounded here, so that the bias can take up the mean of the error."""
    for linear, rows in smoothing.inputs(network, lambda: network(sample)).items():
        scale = smoothing.scales_for_peaks(rows)
        weight = linear.weight * scale
        step = weight.abs().amax(1, keepdim=True).clamp(min=1e-20) / _WEIGHT_PEAK
        linear.weight = nn.Parameter((weight / step).round() * step)
        if linear.bias is not None:
            error = (linear.weight - weight) @ (rows.mean(0) / scale)
            linear.bias = nn.Parameter(linear.bias - error)
        linear.register_forward_pre_hook(lambda _, inputs, by=1 / scale: (inputs[0] * by,))


def _use_own_kernels(network: nn.Module, sample: Tensor) -> None:
    for linear, rows in smoothing.inputs(network, lambda: network(sample)).items():
        linear.forward = avx2_export.Linear(linear, rows)  # type: ignore[method-assign]


def _exported(encoder: TransformerEncoder) -> Any:
    from onnxscript.optimizer import optimize

    sample = encoder.embed(smoothing.sample_ids(encoder.segmenter))
    network = _Layers(encoder).eval()
    (_use_own_kernels if avx2.is_chosen() else _smooth)(network, sample)
    _fuse_attention(network.transformer)
    if window := getattr(encoder.transformer.config, "sliding_window", None):
        # On a text that fits in the window, no mask is made, and so none would be exported.
        sample = sample[:, torch.arange(2 * window + 2) % sample.size(1)]
    program = torch.onnx.export(
        network,
        (sample,),
        input_names=["embedded"],
        dynamic_shapes=({1: torch.export.Dim.DYNAMIC},),
        opset_version=20,
        optimize=False,
        verbose=False,
    )
    assert program is not None
    # Only a weight that is stored as MatMul reads it is quantised, so transposes are folded.
    optimize(program.model, input_size_limit=sys.maxsize, output_size_limit=sys.maxsize)
    return program.model_proto


def _quantised(model: Any) -> bytes:
    from onnx import TensorProto
    from onnxruntime.quantization import quantize_dynamic

    # DeBERTa also multiplies by stacks of constants, which have no scale for each column.
    matrices = {each.name for each in model.graph.initializer if len(each.dims) == 2}
    linear = [node.name for node in model.graph.node if matrices & set(node.input[1:])]
    with TemporaryDirectory() as folder:
        file = Path(folder, "int8.onnx")
        # With the full range of weights, sums overflow on CPUs that have AVX2 but not VNNI.
        quantize_dynamic(
            model,
            file,
            ["MatMul"],
            nodes_to_quantize=linear,
            per_channel=True,
            reduce_range=True,
            extra_options={"DefaultTensorType": TensorProto.FLOAT},
        )
        return file.read_bytes()


@torch.inference_mode(False)
@torch.no_grad()
@torch.autocast("cpu", enabled=False)
def convert(encoder: TransformerEncoder) -> bytes:
    disabled = logging.root.manager.disable
    logging.disable(logging.WARNING)  # the exporter's and the quantiser's advice does not apply
    try:
        with warnings.catch_warnings(action="ignore"):
            model = _exported(encoder)
            if not avx2.is_chosen():
                return _quantised(model)
            avx2_export.take_over_gelu(model)
            return model.SerializeToString()
    finally:
        logging.disable(disabled)
