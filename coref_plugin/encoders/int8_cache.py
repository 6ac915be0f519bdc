"""The files that int8 prediction keeps. A name has its file's checksum, so damage is noticed."""

import hashlib
import logging
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from zlib import crc32

from torch import Tensor

from coref_plugin._util.files import atomic_path
from coref_plugin.encoders.encoder import TransformerEncoder
from coref_plugin.encoders.int8_export import recipe
from coref_plugin.encoders.layer_cache import cache_folder

logger = logging.getLogger(__name__)


def folder() -> Path:
    return cache_folder("int8")


def weights_key(encoder: TransformerEncoder) -> str:
    return key_of(encoder.parameters(), str(encoder.layers))


def key_of(tensors: Iterable[Tensor], settings: str = "") -> str:
    digest = hashlib.sha256(f"{recipe()}{settings}".encode())
    for tensor in tensors:
        digest.update(tensor.detach().contiguous().numpy().data)
    return digest.hexdigest()


def find(key: str, suffix: str) -> Path | None:
    with suppress(OSError):
        for path in folder().glob(f"{key}.*.{suffix}"):
            if path.name == f"{key}.{crc32(path.read_bytes())}.{suffix}":
                return path
    return None


def write(key: str, suffix: str, content: bytes) -> None:
    with atomic_path(folder() / f"{key}.{crc32(content)}.{suffix}") as draft:
        draft.write_bytes(content)


def kept(key: str, make: Callable[[], bytes]) -> str | bytes:
    """An ONNX model's file, or the model if it had to be made. A damaged file is made again."""
    if path := find(key, "onnx"):
        return str(path)
    model = make()
    try:
        write(key, "onnx", model)
    except OSError as error:
        logger.warning("Cannot keep a model in int8, so each run will convert it: %s", error)
    return model
