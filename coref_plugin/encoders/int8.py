"""The encoder in 8-bit integers on ONNX Runtime, for prediction on a CPU."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cached_property
from typing import Any, TypeVar

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from coref_plugin._util.progress import note
from coref_plugin.encoders import avx2, int8_cache
from coref_plugin.encoders.converted import ConvertedEncoder
from coref_plugin.encoders.encoder import TransformerEncoder
from coref_plugin.encoders.int8_export import convert
from coref_plugin.encoders.layer_stack import allows_int8
from coref_plugin.errors import CorefError

Job = TypeVar("Job")
Result = TypeVar("Result")

_MAX_WORKERS = 4  # about as many as one thread of linking keeps up with
_PROVEN = ("bert", "distilbert", "modernbert", "mpnet", "roberta", "xlm-roberta")
_MIN_HIDDEN_SIZE = 256  # a narrower encoder takes less time than the rest of the model


def gains_from_int8(encoder: TransformerEncoder | ConvertedEncoder) -> bool:
    if isinstance(encoder, ConvertedEncoder):
        return True
    config = encoder.transformer.config
    on_cpu = encoder.device.type == "cpu"
    return on_cpu and config.model_type in _PROVEN and config.hidden_size >= _MIN_HIDDEN_SIZE


class Int8Runtime:
    """Stands in for `TransformerEncoder.read_layers`. Converts once, into the cache."""

    def __init__(self, encoder: TransformerEncoder | ConvertedEncoder) -> None:
        if isinstance(encoder, TransformerEncoder) and not allows_int8(encoder.transformer.config):
            kind = encoder.transformer.config.model_type
            raise CorefError(f'the "int8" runtime does not support {kind}: use "torch"')
        self._encoder = encoder
        self._threads = torch.get_num_threads()
        self._workers = min(self._threads, _MAX_WORKERS)

    def ahead(self, encode: Callable[[Job], Result], jobs: Iterable[Job]) -> Iterator[Result]:
        """Results in order, while the next few jobs are encoded on other threads.

        Linking is a chain of small steps that keep only one core busy. This fills the rest.
        """
        if self._encoder.device.type != "cpu":
            raise CorefError('the "int8" runtime is for CPUs; on a GPU, use "bf16"')
        _ = self._session  # made once, before the workers ask for it
        pending: deque[Future[Result]] = deque()
        threads = torch.get_num_threads()
        pool = ThreadPoolExecutor(self._workers, initializer=torch.set_num_threads, initargs=(1,))
        try:
            for job in jobs:
                pending.append(pool.submit(encode, job))
                if len(pending) > self._workers:
                    yield pending.popleft().result()
            yield from (future.result() for future in pending)
        finally:
            pool.shutdown()
            torch.set_num_threads(threads)  # a worker's setting is also that of all later threads

    def __call__(self, ids: Tensor, mask: Tensor) -> Sequence[Tensor]:
        embedded = self._encoder.embed(ids)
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
        return session(_converted(self._encoder), self._threads // self._workers)


def session(model: str | bytes, threads: int) -> Any:
    """For an ONNX model or its file."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read once, as the library starts
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.enable_mem_pattern = False  # it holds a block for each length of input
    # Idle threads must leave their cores to the linker.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    if avx2.is_chosen():
        options.register_custom_ops_library(avx2.library())
    return onnxruntime.InferenceSession(
        model,
        options,
        providers=["CPUExecutionProvider"],
        disabled_optimizers=["SkipLayerNormFusion"],  # slower than the two steps that it joins
    )


def _converted(encoder: TransformerEncoder | ConvertedEncoder) -> str | bytes:
    if isinstance(encoder, ConvertedEncoder):
        if not os.path.isfile(file := str(encoder.onnx)):
            raise CorefError(f"{file} is gone since the model was loaded: load it again")
        return file

    def make() -> bytes:
        folder = int8_cache.folder()
        note(f"Converting the encoder to int8 for speed. It is done once, and kept in {folder}")
        return convert(encoder)

    return int8_cache.kept(int8_cache.weights_key(encoder), make)
