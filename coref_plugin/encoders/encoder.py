"""Segments to vectors, through any Hugging Face encoder that has a fast tokenizer."""

import hashlib
from collections.abc import Sequence
from functools import cached_property
from os import PathLike
from typing import Any

import torch
from allennlp.common import FromParams
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from coref_plugin.encoders import layer_stack
from coref_plugin.encoders.layer_cache import LayerCache
from coref_plugin.encoders.segmenter import Segment, Segmenter
from coref_plugin.errors import CorefError

# Padded pieces in one pass. A CPU gains nothing past one full segment; a GPU does.
_BATCH_PIECES = {"cpu": 512}
_ACCELERATOR_BATCH_PIECES = 8192


class TransformerEncoder(nn.Module, FromParams):
    """Gives the outputs of `layers`, side by side, for each word or each piece.

    `layers` count from 1; 0 is the embeddings, -1 the top, and a number between 0 and 1 is that
    share of the depth. Layers above the last one read are never loaded. The top
    `trainable_layers` of the rest are trained; -1 trains them all, and the embeddings too.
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
    ) -> None:
        super().__init__()
        from transformers import AutoConfig, AutoTokenizer

        self.model_name = model_name
        self.pool_words = pool_words
        self._dropout = dropout
        origin = files or model_name
        options = {"local_files_only": files is not None, "trust_remote_code": False}
        try:
            self._config = AutoConfig.from_pretrained(origin, **options)
            self.tokenizer: Any = AutoTokenizer.from_pretrained(origin, **options)
        except (OSError, ValueError) as error:
            raise CorefError(f"cannot load the encoder {model_name!r}: {error}") from error
        if not self.tokenizer.is_fast or self._config.is_encoder_decoder:
            raise CorefError(f"{model_name!r} is not an encoder with a fast tokenizer")
        self.layers = layer_stack.layer_numbers(layers or [-1], self._config.num_hidden_layers)
        self.transformer = layer_stack.load(
            self._config, self.layers[-1], None if files else model_name
        )
        self._stack = layer_stack.find_layers(self.transformer)
        self._frozen_depth = self._freeze(trainable_layers)
        limits = [segment_length, self.tokenizer.model_max_length]
        limits.append(layer_stack.max_positions(self.transformer) or segment_length)
        self.segmenter = Segmenter(self.tokenizer, min(limits))
        self.runtime: Any = None
        """An `Int8Runtime` to stand in for `read_layers` in prediction, or None."""
        self._cache = LayerCache(cache_gb) if cache_gb > 0 and self._frozen_depth > 0 else None
        self.register_load_state_dict_post_hook(_forget_digests)
        self.train()

    def get_output_dim(self) -> int:
        return len(self.layers) * self._config.hidden_size

    def forward(self, segments: Sequence[Segment], cached: bool = False) -> list[Tensor]:
        """One (words or pieces, output_dim) tensor a segment. `cached` uses the disk cache."""
        device = self.transformer.device
        vectors: dict[int, Tensor] = {}
        for batch in self._batches(segments):
            chosen = [segments[index] for index in batch]
            encode = self._through_cache if cached and self._cache else self._directly
            for index, layers in zip(batch, encode(chosen), strict=True):
                vectors[index] = torch.cat([layer.to(device).float() for layer in layers], dim=-1)
        return [vectors[index] for index in range(len(segments))]

    def read_layers(self, ids: Tensor, mask: Tensor) -> Sequence[Tensor]:
        """One (batch, pieces, hidden) tensor for each of `layers`."""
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

    def _freeze(self, trainable_layers: int) -> int:
        """Give the number of the top frozen layer, or -1 if not even the embeddings are."""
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

    def _batches(self, segments: Sequence[Segment]) -> list[list[int]]:
        """Segments of like length go together, so that little is padding."""
        room = _BATCH_PIECES.get(self.transformer.device.type, _ACCELERATOR_BATCH_PIECES)
        batches: list[list[int]] = [[]]
        for index in sorted(range(len(segments)), key=lambda i: len(segments[i].pieces)):
            if batches[-1] and (len(batches[-1]) + 1) * len(segments[index].pieces) > room:
                batches.append([])
            batches[-1].append(index)
        return batches if segments else []

    def _inputs(self, segments: Sequence[Segment]) -> tuple[Tensor, Tensor]:
        prefix, suffix = self.segmenter.prefix, self.segmenter.suffix
        rows = [torch.tensor(prefix + segment.pieces + suffix) for segment in segments]
        ids = pad_sequence(rows, batch_first=True, padding_value=self.tokenizer.pad_token_id or 0)
        mask = pad_sequence([torch.ones_like(row) for row in rows], batch_first=True)
        return ids.to(self.transformer.device), mask.to(self.transformer.device)

    def _hidden_states(self, ids: Tensor, mask: Tensor) -> Sequence[Tensor]:
        output = self.transformer(input_ids=ids, attention_mask=mask, output_hidden_states=True)
        return output.hidden_states

    def _pool(self, states: Tensor, segment: Segment) -> Tensor:
        """Leave out special tokens and padding; a word is the mean of its pieces."""
        pieces = states[len(self.segmenter.prefix) :][: len(segment.pieces)]
        if not self.pool_words:
            return pieces
        counts = torch.tensor(segment.piece_counts)
        word_of_piece = torch.repeat_interleave(counts).to(pieces.device)
        sums = pieces.new_zeros(len(counts), pieces.size(1)).index_add_(0, word_of_piece, pieces)
        return sums / counts.to(pieces.device)[:, None]

    def _directly(self, segments: Sequence[Segment]) -> list[list[Tensor]]:
        read = self.read_layers if self.runtime is None or self.training else self.runtime
        layers = read(*self._inputs(segments))
        return [
            [self._pool(states[row], segment) for states in layers]
            for row, segment in enumerate(segments)
        ]

    def _through_cache(self, segments: Sequence[Segment]) -> list[list[Tensor]]:
        frozen = [self._frozen_outputs(segment) for segment in segments]
        trained = [layer for layer in self.layers if layer > self._frozen_depth]
        if not trained:
            return frozen
        ids, mask = self._inputs(segments)
        below = pad_sequence([outputs.pop() for outputs in frozen], batch_first=True)
        below = below.to(ids.device).float()
        with layer_stack.skipping(self._stack[: self._frozen_depth], below, self._gives_tuple):
            states = self._hidden_states(ids, mask)
        return [
            frozen[row] + [self._pool(states[layer][row], segment) for layer in trained]
            for row, segment in enumerate(segments)
        ]

    def _frozen_outputs(self, segment: Segment) -> list[Tensor]:
        """The frozen layers that are read, then the input to the trained ones if there are any."""
        assert self._cache is not None
        wanted = [(layer, True) for layer in self.layers if layer <= self._frozen_depth]
        if self._frozen_depth < self.layers[-1]:
            wanted.append((self._frozen_depth, False))
        text = f"{segment.pieces}{segment.piece_counts if self.pool_words else ''}"
        states: Sequence[Tensor] = ()
        outputs = []
        for layer, pooled in wanted:
            key = _hash(f"{self._digests[layer]}{pooled}{text}".encode())
            output = self._cache.get(key)
            if output is None:
                with torch.no_grad(), torch.autocast(self.transformer.device.type, enabled=False):
                    states = states or self._hidden_states(*self._inputs([segment]))
                output = self._pool(states[layer][0], segment) if pooled else states[layer][0]
                output = self._cache.put(key, output)
            outputs.append(output)
        return outputs

    @cached_property
    def _gives_tuple(self) -> bool:
        with torch.random.fork_rng():  # a resumed run must draw what an unbroken one would
            return layer_stack.gives_tuple(self.transformer, self._stack[0])

    @cached_property
    def _digests(self) -> dict[int, str]:
        """For each frozen layer, a hash of all that its output depends on and nothing above it."""
        layer_of = {
            id(tensor): number
            for number, layer in enumerate(self._stack, 1)
            for tensor in layer.parameters()
        }
        tensors = [
            (layer_of.get(id(tensor), 0), _hash(tensor.detach().cpu().contiguous().numpy().data))
            for tensor in self.transformer.parameters()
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


def _forget_digests(encoder: nn.Module, _keys: object) -> None:
    encoder.__dict__.pop("_digests", None)
