"""An encoder that an earlier run has checked and converted to int8, rebuilt without transformers.

Importing transformers and reading the fp32 weights would double the time and memory of loading.
"""

import hashlib
import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import torch
from safetensors import safe_open
from torch import Tensor, nn

from coref_plugin.encoders import int8_cache
from coref_plugin.encoders.encoder import TransformerEncoder
from coref_plugin.encoders.int8_export import RECIPE
from coref_plugin.encoders.segment_encoder import SegmentEncoder
from coref_plugin.encoders.segmenter import Segment, Segmenter

_WEIGHTS = "model.safetensors"


@dataclass
class _Record:
    """Raise `RECIPE` when these fields change."""

    weights_key: str
    table: str
    """The name of the word embeddings in the published weights, which are read in place."""
    tokenizer: str
    unknown_id: int
    padding_id: int
    length: int
    pool_words: bool
    output_dim: int


class ConvertedEncoder(SegmentEncoder):
    """It has no parameters, and runs only with an `Int8Runtime`."""

    def __init__(self, record: _Record, table: Tensor, onnx: bytes) -> None:
        super().__init__()
        self.segmenter = Segmenter(record.tokenizer, record.unknown_id, record.length)
        self.pool_words = record.pool_words
        self.padding_id = record.padding_id
        self.onnx = onnx
        self._table = table
        self._output_dim = record.output_dim

    @property
    def device(self) -> torch.device:
        return self._table.device

    def get_output_dim(self) -> int:
        return self._output_dim

    def embed(self, ids: Tensor) -> Tensor:
        return self._table[ids].float()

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
        digest = hashlib.sha256(json.dumps([RECIPE, stamps, settings, list(tensors)]).encode())
        for tensor in tensors.values():
            digest.update(tensor.float().contiguous().numpy().data)
        self._key = digest.hexdigest()

    def recall(self) -> ConvertedEncoder | None:
        if not (kept := int8_cache.read(self._key, "json")):
            return None
        record = _Record(**json.loads(kept))
        if not (onnx := int8_cache.read(record.weights_key, "onnx")):
            return None
        return ConvertedEncoder(record, self._published().get_tensor(record.table), onnx)

    def remember(self, encoder: TransformerEncoder) -> None:
        """It can be recalled once its int8 runtime has run."""
        if table := self._table_name(encoder.transformer.get_input_embeddings()):
            record = _Record(
                int8_cache.weights_key(encoder),
                table,
                encoder.tokenizer.backend_tokenizer.to_str(),
                encoder.tokenizer.unk_token_id or 0,
                encoder.padding_id,
                encoder.segmenter.length,
                encoder.pool_words,
                encoder.get_output_dim(),
            )
            with suppress(OSError):  # the runtime warns of a cache that cannot be written
                int8_cache.write(self._key, "json", json.dumps(asdict(record)).encode())

    def _table_name(self, embeddings: nn.Module) -> str | None:
        if type(embeddings) is not nn.Embedding or not self._weights.is_file():
            return None
        published = self._published()
        for name in published.offset_keys():
            tensor = published.get_tensor(name)
            if tensor.shape == embeddings.weight.shape and embeddings.weight.equal(tensor.float()):
                return name
        return None

    def _published(self) -> Any:
        return safe_open(self._weights, "pt")
