"""Converts an encoder to an ONNX file with 8-bit weights."""

import logging
import warnings
from copy import deepcopy
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import torch
from torch import Tensor, nn

from coref_plugin.encoders.encoder import TransformerEncoder

RECIPE = 2  # part of the cached file's name: raise it when the conversion changes

# Any text shows which dimensions run large, for they are the same in all.
_SAMPLE = """“ Where were you ? ” Mira asked . Ivo , who had left the harbour at 9 , said that he
did n't know . The town council ( founded in 1901 ) paid $ 40 million for their ships , and it sold
them to us ; she was not pleased ! I think so ."""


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
    """Move half of each input dimension's excess size into the weights (Xiao et al. 2023).

    A few dimensions are tens of times larger than the rest, and would use up all 8 bits.
    """
    peaks: dict[nn.Module, Tensor] = {}

    def record(linear: nn.Module, inputs: tuple[Tensor, ...]) -> None:
        peaks[linear] = inputs[0].abs().flatten(0, -2).amax(0)

    linears = [module for module in network.modules() if isinstance(module, nn.Linear)]
    hooks = [linear.register_forward_pre_hook(record) for linear in linears]
    network(sample)
    for hook in hooks:
        hook.remove()
    for linear in (linear for linear in linears if linear in peaks):
        scale = (peaks[linear] / peaks[linear].quantile(0.75).clamp(min=1e-6)).clamp(min=1).sqrt()
        linear.weight = nn.Parameter(linear.weight * scale)
        linear.register_forward_pre_hook(lambda _, inputs, by=1 / scale: (inputs[0] * by,))


@torch.inference_mode(False)
@torch.no_grad()
def convert(encoder: TransformerEncoder, path: Path) -> None:
    from onnx import TensorProto
    from onnxruntime.quantization import quantize_dynamic

    segment = next(encoder.segmenter([_SAMPLE.split()]))
    ids = torch.tensor([encoder.segmenter.prefix + segment.pieces + encoder.segmenter.suffix])
    sample = encoder.transformer.get_input_embeddings()(ids)
    network = _Layers(encoder).eval()
    _smooth(network, sample)
    with TemporaryDirectory(dir=path.parent) as folder, warnings.catch_warnings():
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
        quantised.replace(path)
