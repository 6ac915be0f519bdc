"""An encoder that an earlier run has checked and converted to int8, rebuilt without transformers.

Importing transformers and reading the fp32 weights would double the time and memory of loading.
"""

import hashlib
import json
import weakref
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from mmap import ACCESS_READ, mmap
from pathlib import Path
from typing import Any

import numpy
import torch
from torch import Tensor, nn

from coref_plugin.encoders import int8_cache
from coref_plugin.encoders.encoder import TransformerEncoder
from coref_plugin.encoders.int8_export import recipe
from coref_plugin.encoders.segment_encoder import SegmentEncoder
from coref_plugin.encoders.segmenter import Segment, Segmenter

_WEIGHTS = "model.safetensors"


@dataclass
class _Record:
    """Raise `RECIPE` when these fields change."""

    weights_key: str
    table_offset: int
    """Where the word embeddings begin in the file of published weights."""
    table_shape: tuple[int, int]
    tokenizer: str
    unknown_id: int
    padding_id: int
    length: int
    unescape: bool
    pool_words: bool
    output_dim: int


class ConvertedEncoder(SegmentEncoder):
    """It has no parameters, and runs only with an `Int8Runtime`."""

    def __init__(self, record: _Record, weights: Path, onnx: Path) -> None:
        super().__init__()
        self.segmenter = Segmenter(
            record.tokenizer, record.unknown_id, record.length, record.unescape
        )
        self.pool_words = record.pool_words
        self.padding_id = record.padding_id
        self.onnx = onnx
        self._record = record
        self._weights = weights.open("rb")
        weakref.finalize(self, self._weights.close)

    @property
    def device(self) -> torch.device:
        return torch.device("cpu")

    def get_output_dim(self) -> int:
        return self._record.output_dim

    def embed(self, ids: Tensor) -> Tensor:
        """The table is mapped anew each time, or all of it would come to stay in memory."""
        place = self._record.table_offset, tuple(self._record.table_shape)
        return torch.from_numpy(numpy.memmap(self._weights, "<f4", "r", *place)[ids.numpy()])

    def _encode(self, segments: Sequence[Segment], cached: bool) -> list[Tensor]:
        return self._pool(self.runtime(*self._inputs(segments)), segments)


class Conversion:
    """What the cache knows of the published encoder in `folder`, with these changes made to it.

    A change to any of the folder's files, by size or time, makes it another encoder.
    """

    def __init__(self, folder: Path, settings: Any, tensors: Mapping[str, Tensor]) -> None:
        self._weights = folder / _WEIGHTS
        files = {path.name: path.stat() for path in sorted(folder.iterdir()) if path.is_file()}
        stamps = [(name, each.st_size, each.st_mtime_ns) for name, each in files.items()]
        digest = hashlib.sha256(json.dumps([recipe(), stamps, settings, list(tensors)]).encode())
        for tensor in tensors.values():
            digest.update(tensor.float().contiguous().numpy().data)
        self._key = digest.hexdigest()

    def recall(self) -> ConvertedEncoder | None:
        if not (kept := int8_cache.find(self._key, "json")):
            return None
        record = _Record(**json.loads(kept.read_bytes()))
        if not (onnx := int8_cache.find(record.weights_key, "onnx")):
            return None
        return ConvertedEncoder(record, self._weights, onnx)

    def remember(self, encoder: TransformerEncoder) -> None:
        """It can be recalled once its int8 runtime has run."""
        embeddings = encoder.transformer.get_input_embeddings()
        if offset := self._table_offset(embeddings):
            record = _Record(
                int8_cache.weights_key(encoder),
                offset,
                embeddings.weight.shape,
                encoder.tokenizer.backend_tokenizer.to_str(),
                encoder.tokenizer.unk_token_id or 0,
                encoder.padding_id,
                encoder.segmenter.length,
                encoder.segmenter.unescape,
                encoder.pool_words,
                encoder.get_output_dim(),
            )
            with suppress(OSError):  # the runtime warns of a cache that cannot be written
                int8_cache.write(self._key, "json", json.dumps(asdict(record)).encode())

    def _table_offset(self, embeddings: Any) -> int | None:
        """None if the file has other values, or has them in another type."""
        if type(embeddings) is not nn.Embedding or not self._weights.is_file():
            return None
        table = embeddings.weight.detach().numpy().tobytes()
        with self._weights.open("rb") as file, mmap(file.fileno(), 0, access=ACCESS_READ) as whole:
            offset = whole.find(table[: 2**16])
            return offset if offset > 0 and whole[offset : offset + len(table)] == table else None
