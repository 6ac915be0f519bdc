"""Segments to vectors, through any Hugging Face encoder that has a fast tokenizer."""

import hashlib
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from functools import cached_property
from os import PathLike
from typing import Any

import torch
from allennlp.common import FromParams, Lazy
from torch import Tensor, nn
from torch.nn.attention import SDPBackend, sdpa_kernel
from torch.nn.utils.rnn import pad_sequence

from coref_plugin.encoders import layer_stack, smoothing
from coref_plugin.encoders.adapters import Adapters, standing_in
from coref_plugin.encoders.int8_training import int8_linears
from coref_plugin.encoders.layer_cache import LayerCache
from coref_plugin.encoders.pretrained import Pretrained
from coref_plugin.encoders.segment_encoder import SegmentEncoder
from coref_plugin.encoders.segmenter import Segment, Segmenter
from coref_plugin.errors import CorefError

# All but cuDNN's, which torch prefers in 16 bits on a recent GPU. It builds a plan for each shape
# of batch, and hardly any two batches of text have the same.
_ATTENTION = [SDPBackend.FLASH_ATTENTION, SDPBackend.EFFICIENT_ATTENTION, SDPBackend.MATH]


class TransformerEncoder(SegmentEncoder, FromParams):
    """Gives the outputs of `layers`, side by side, for each word or each subword.

    `layers` count from 1; 0 is the embeddings, -1 the top, and a number between 0 and 1 is that
    share of the depth. Layers above the last one read are never loaded, and
    `dropped_layers` are passed over. The top
    `trainable_layers` of the rest are trained; -1 trains them all, and the embeddings too.
    With `lora`, only those layers' adapters are trained.
    In training, a share `masking` of the subwords are hidden, and no cache is used.
    With `files`, a folder from `save_files`, the weights are left random for an archive to fill.
    """

    def __init__(
        self,
        model_name: str,
        layers: list[float] | None = None,
        trainable_layers: int = 0,
        segment_length: int = 512,
        pool_words: bool = True,
        dropout: bool = True,
        cache_gb: float = 10.0,
        files: str | None = None,
        lora: Lazy[Adapters] | None = None,
        int8_training: bool = False,
        revision: str | None = None,
        tokenizer_options: dict[str, bool] | None = None,
        masking: float = 0.0,
        unescape: bool = False,
        dropped_layers: list[int] | None = None,
    ) -> None:
        super().__init__()
        self.model_name = model_name
        self.pool_words = pool_words
        self._dropout = dropout
        pretrained = Pretrained(files or model_name, revision)
        self._config = pretrained.config()
        layer_stack.check_supported(self._config)
        self.tokenizer: Any = pretrained.tokenizer(tokenizer_options or {}, self._config.vocab_size)
        if not 0 <= masking < 1:
            raise CorefError(
                f"masking is a share of the subwords, from 0 to below 1, not {masking}"
            )
        if masking and self.tokenizer.mask_token_id is None:
            raise CorefError(f"{model_name!r} has no mask token: set masking to 0")
        self._masking = masking
        self.layers = layer_stack.layer_numbers(layers or [-1], self._config.num_hidden_layers)
        self.transformer = layer_stack.load(
            self._config, self.layers[-1], None if files else pretrained
        )
        self._stack = layer_stack.find_layers(self.transformer)
        emptied = layer_stack.drop(self.transformer, dropped_layers or ())
        self.dropped_prefixes = (
            *(f"transformer.{prefix}" for prefix in emptied),
            *(f"adapters.{number}." for number in dropped_layers or ()),
        )
        self.adapters = lora.construct(stack=self._stack) if lora else None
        self._int8_training = int8_training
        self._frozen_depth = self._freeze(trainable_layers)
        limits = [segment_length, self.tokenizer.model_max_length]
        limits.append(layer_stack.max_positions(self.transformer) or segment_length)
        self.segmenter = Segmenter.of(self.tokenizer, min(limits), unescape)
        self.padding_id = self.tokenizer.pad_token_id or 0
        self._cache = LayerCache(cache_gb) if cache_gb > 0 and self._frozen_depth > 0 else None
        self.register_load_state_dict_post_hook(_forget_weights)
        self.train()

    @property
    def device(self) -> torch.device:
        return self.transformer.device

    def get_output_dim(self) -> int:
        return len(self.layers) * self._config.hidden_size

    def embed(self, ids: Tensor) -> Tensor:
        return self.transformer.get_input_embeddings()(ids).detach()

    def read_layers(self, ids: Tensor, mask: Tensor) -> Sequence[Tensor]:
        """One (batch, subwords, hidden) tensor for each of `layers`."""
        states = self._hidden_states(ids, mask)
        return [states[layer] for layer in self.layers]

    def train(self, mode: bool = True) -> "TransformerEncoder":
        """Frozen layers never drop out, so their outputs can be cached."""
        super().train(mode)
        self.transformer.train(mode and self._dropout and self._frozen_depth < 0)
        for layer in self._stack[max(self._frozen_depth, 0) :]:
            layer.train(mode and self._dropout)
        return self

    def save_files(self, folder: str | PathLike[str]) -> None:
        """Write all but the weights."""
        self._config.save_pretrained(folder)
        self.tokenizer.save_pretrained(folder)

    def merge_adapters(self) -> None:
        """Fold the adapters into the weights, for prediction. They can no longer be trained."""
        if self.adapters:
            self.adapters.merge_into(self._stack)
            self.adapters = None
            _forget_weights(self, None)

    def _freeze(self, trainable_layers: int) -> int:
        """Give the number of the top frozen layer, or -1 if not even the embeddings are."""
        if self.adapters:
            count = len(self.adapters)
            depth = self.layers[-1] - (
                count if trainable_layers < 0 else min(trainable_layers, count)
            )
            self.transformer.requires_grad_(False)
            for number, updates in self.adapters.items():
                updates.requires_grad_(int(number) > depth)
            return depth
        if trainable_layers < 0:
            return -1
        if trainable_layers and not self._stack:
            raise CorefError(
                f"the layers of {self.model_name!r} share weights: trainable_layers is 0 or -1"
            )
        depth = max(self.layers[-1] - trainable_layers, 0)
        self.transformer.requires_grad_(False)
        for layer in self._stack[depth:]:
            layer.requires_grad_(True)
        return depth

    def _hidden_states(self, ids: Tensor, mask: Tensor) -> Sequence[Tensor]:
        adapted = self.adapters.applied(self._stack) if self.adapters else nullcontext()
        with adapted, sdpa_kernel(_ATTENTION) if ids.is_cuda else nullcontext():
            output = self.transformer(input_ids=ids, attention_mask=mask, output_hidden_states=True)
        return output.hidden_states

    def _encode(self, segments: Sequence[Segment], cached: bool) -> list[Tensor]:
        if self.training and self._masking:
            return self._directly(list(map(self._masked, segments)))
        return (self._through_cache if cached and self._cache else self._directly)(segments)

    def _masked(self, segment: Segment) -> Segment:
        ids = torch.tensor(segment.subwords)
        ids[torch.rand(len(ids)) < self._masking] = self.tokenizer.mask_token_id
        return replace(segment, subwords=ids.tolist())

    def _directly(self, segments: Sequence[Segment]) -> list[Tensor]:
        read = self.read_layers if self.runtime is None or self.training else self.runtime
        with self._training_arithmetic():
            layers = read(*self._inputs(segments))
        return self._pool(layers, segments)

    def _through_cache(self, segments: Sequence[Segment]) -> list[Tensor]:
        frozen = list(zip(*map(self._frozen_outputs, segments), strict=True))
        trained = [layer for layer in self.layers if layer > self._frozen_depth]
        if not trained:
            return list(map(torch.cat, frozen))
        ids, mask = self._inputs(segments)
        below = pad_sequence(list(frozen.pop()), batch_first=True).to(ids.device)
        skipping = layer_stack.skipping(self._stack[: self._frozen_depth], below, self._gives_tuple)
        with self._training_arithmetic(), skipping:
            states = self._hidden_states(ids, mask)
        return [*map(torch.cat, frozen), *self._pool([states[n] for n in trained], segments)]

    def _frozen_outputs(self, segment: Segment) -> list[Tensor]:
        """The frozen layers that are read, then the input to the trained ones if there are any."""
        assert self._cache is not None
        wanted = [(layer, True) for layer in self.layers if layer <= self._frozen_depth]
        if self._frozen_depth < self.layers[-1]:
            wanted.append((self._frozen_depth, False))
        text = f"{segment.subwords}{segment.subword_counts if self.pool_words else ''}"
        states: Sequence[Tensor] = ()
        outputs = []
        for layer, pooled in wanted:
            key = _hash(f"{self._digests[layer]}{pooled}{text}".encode())
            output = self._cache.get(key)
            if output is None:
                with torch.no_grad(), torch.autocast(self.device.type, enabled=False):
                    states = states or self._hidden_states(*self._inputs([segment]))
                output = self._pool([states[layer]], [segment])[0] if pooled else states[layer][0]
                output = self._cache.put(key, output)
            outputs.append(output.float())  # bfloat16 autocast refuses to join float16
        return outputs

    def _training_arithmetic(self) -> AbstractContextManager[None]:
        on_cpu = self.device.type == "cpu"
        wanted = self._int8_training and self.training and on_cpu
        return standing_in(self._int8_linears if wanted else {})

    @cached_property
    def _int8_linears(self) -> dict[nn.Linear, Callable[[Tensor], Tensor]]:
        ids = smoothing.sample_ids(self.segmenter)
        with torch.random.fork_rng():
            return int8_linears(smoothing.inputs(self.transformer, lambda: self.transformer(ids)))

    @cached_property
    def _gives_tuple(self) -> bool:
        with torch.random.fork_rng():  # a resumed run must draw what an unbroken one would
            return layer_stack.gives_tuple(self.transformer, self._stack[0])

    @cached_property
    def _digests(self) -> dict[int, str]:
        """For each frozen layer, a hash of all that its output depends on and nothing above it."""
        layers = [*enumerate(self._stack, 1), *(self.adapters or {}).items()]
        layer_of = {id(t): int(number) for number, layer in layers for t in layer.parameters()}
        tensors = [
            (layer_of.get(id(tensor), 0), _hash(tensor.detach().cpu().contiguous().numpy().data))
            for tensor in self.parameters()
            if not tensor.requires_grad
        ]
        # What follows the layers, such as a final norm, acts on the top output alone.
        *_, last = self.transformer.modules()
        has_tail = not self._stack or last not in self._stack[-1].modules()
        digests = {}
        for layer in range(self._frozen_depth + 1):
            hashes = sorted(digest for number, digest in tensors if number <= layer)
            normed = has_tail and layer == self.layers[-1]
            digests[layer] = _hash(f"{self._config.model_type}{layer}{normed}{hashes}".encode())
        return digests


def _hash(content: bytes | memoryview) -> str:
    return hashlib.sha256(content).hexdigest()


def _forget_weights(encoder: nn.Module, _keys: object) -> None:
    for derived in ("_digests", "_int8_linears"):
        vars(encoder).pop(derived, None)
