"""The encoder in 8-bit integers on ONNX Runtime, for prediction on a CPU."""

import hashlib
import logging
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from copy import deepcopy
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeVar

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from coref_plugin.errors import CorefError
from coref_plugin.modules.encoder import TransformerEncoder
from coref_plugin.modules.layer_cache import cache_folder

logger = logging.getLogger(__name__)

Job, Result = TypeVar("Job"), TypeVar("Result")

_MAX_WORKERS = 4  # about as many as one thread of linking keeps up with
_RECIPE = 2  # part of the cached file's name: raise it when the conversion changes

# Any text shows which dimensions run large, for they are the same in all.
_SAMPLE = """“ Where were you ? ” Mira asked . Ivo , who had left the harbour at 9 , said that he
did n't know . The town council ( founded in 1901 ) paid $ 40 million for their ships , and it sold
them to us ; she was not pleased ! I think so ."""


class Int8Runtime:
    """Stands in for `TransformerEncoder.read_layers`. Converts once, into the cache."""

    def __init__(self, encoder: TransformerEncoder) -> None:
        self._encoder = encoder
        self._threads = torch.get_num_threads()
        self._workers = min(self._threads, _MAX_WORKERS)

    def ahead(self, encode: Callable[[Job], Result], jobs: Iterable[Job]) -> Iterator[Result]:
        """Results in order, while the next few jobs are encoded on other threads.

        Linking is a chain of small steps that keep only one core busy. This fills the rest.
        """
        if self._encoder.transformer.device.type != "cpu":
            raise CorefError('the "int8" runtime is for CPUs; on a GPU, use "bf16"')
        _ = self._session  # made once, before the workers ask for it
        pending: deque[Future[Result]] = deque()
        with ThreadPoolExecutor(
            self._workers, initializer=torch.set_num_threads, initargs=(1,)
        ) as pool:
            for job in jobs:
                pending.append(pool.submit(encode, job))
                if len(pending) > self._workers:
                    yield pending.popleft().result()
            yield from (future.result() for future in pending)

    def __call__(self, ids: Tensor, mask: Tensor) -> Sequence[Tensor]:
        embedded = self._encoder.transformer.get_input_embeddings()(ids).detach()
        # Scales are chosen for each input as a whole. One row at a time, no text affects another.
        rows = [
            self._session.run(None, {"embedded": row[None, :length].numpy()})
            for row, length in zip(embedded, mask.sum(1).tolist(), strict=True)
        ]
        return [
            pad_sequence([torch.from_numpy(states[0]) for states in layer], batch_first=True)
            for layer in zip(*rows, strict=True)
        ]

    @cached_property
    def _session(self) -> Any:
        import onnxruntime

        digest = hashlib.sha256(f"{_RECIPE}{self._encoder.layers}".encode())
        for tensor in self._encoder.transformer.parameters():
            digest.update(tensor.detach().contiguous().numpy().data)
        path = cache_folder("int8") / f"{digest.hexdigest()}.onnx"
        if not path.exists():
            logger.info("Converting the encoder to int8, once, into %s", path)
            _convert(self._encoder, path)
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = self._threads // self._workers
        # Idle threads must leave their cores to the linker.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        return onnxruntime.InferenceSession(
            path,
            options,
            providers=["CPUExecutionProvider"],
            disabled_optimizers=["SkipLayerNormFusion"],  # slower than the two steps that it joins
        )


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
def _convert(encoder: TransformerEncoder, path: Path) -> None:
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
        logging.disable(logging.WARNING)  # it advises a step that the session does by itself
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
