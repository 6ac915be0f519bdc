"""Fills a newly built model with stored tensors, and names whatever does not fit."""

import hashlib
import json
from collections.abc import Mapping
from typing import Any

import torch
from torch import Tensor, nn

from coref_plugin.archive.manifest import Manifest
from coref_plugin.errors import CorefError

TRANSFORMER = "encoder.transformer."
# These start with no effect, and so a model may have them although its source does not.
_ADDITIONS = ("encoder.adapters.", "conventions.", "linker.agreement.", "entity_types.")
# All of a head that depends on the encoder's width, if it has a context.
_PROJECTION = "context.projection.weight"


def fingerprint(tensor: Tensor) -> str:
    values = tensor.detach().to("cpu", torch.float32).contiguous().numpy()
    return hashlib.sha256(values.data).hexdigest()[:16]


def tokenizer_fingerprint(tokenizer: Any) -> str:
    subwords = json.dumps(sorted(tokenizer.get_vocab().items()))
    return hashlib.sha256(subwords.encode()).hexdigest()[:16]


def check_published_encoder(model: Any, manifest: Manifest, model_name: str) -> None:
    """A slim archive's tensors mean nothing on top of any encoder but their own."""
    state = model.state_dict()
    wrong = f"'{model_name}' is not the encoder that this slim archive was trained on"
    for name, expected in manifest.pretrained.items():
        if name in state and fingerprint(state[name]) != expected:
            raise CorefError(f"{wrong}: the fingerprint of {name} differs")
    if tokenizer_fingerprint(model.encoder.tokenizer) != manifest.tokenizer:
        raise CorefError(f"{wrong}: the fingerprint of its tokenizer differs")


def fill(
    model: nn.Module, tensors: Mapping[str, Tensor], manifest: Manifest, parts: str = "model"
) -> None:
    """Copies `tensors` into the model: into all of it, or into its encoder or its head alone."""
    wanted = {name: value for name, value in model.state_dict().items() if _is_in(parts, name)}
    fetched = manifest.pretrained if manifest.slim else {}
    tensors = {name: _widened(name, each, wanted.get(name)) for name, each in tensors.items()}
    if parts == "head" and _PROJECTION in tensors.keys() & wanted.keys():
        if tensors[_PROJECTION].size(1) != wanted[_PROJECTION].size(1):
            tensors[_PROJECTION] = wanted[_PROJECTION]
    problems = []
    for name, value in wanted.items():
        if name in tensors and tensors[name].shape != value.shape:
            there, here = list(tensors[name].shape), list(value.shape)
            problems.append(f"{name} has shape {there} in the archive but {here} in the config")
        elif name not in tensors and name not in fetched and not name.startswith(_ADDITIONS):
            problems.append(f"{name} is in the config's model but not in the archive")
    if parts != "encoder":  # an encoder alone may be read at lower layers than its source was
        dropped = tuple(
            f"encoder.{each}" for each in getattr(model.encoder, "dropped_prefixes", ())
        )
        stored = (name for name in [*tensors, *fetched] if _is_in(parts, name))
        extra = [name for name in stored if name not in wanted and not name.startswith(dropped)]
        problems += [f"{name} is in the archive but not in the config's model" for name in extra]
    if problems:
        more = [f"and {len(problems) - 5} more"] if len(problems) > 5 else []
        raise CorefError("\n  ".join(["it does not fit the model:", *problems[:5], *more]))
    model.load_state_dict({name: tensors[name] for name in wanted if name in tensors}, strict=False)


def _is_in(parts: str, name: str) -> bool:
    return parts in ("model", "encoder" if name.startswith("encoder.") else "head")


def _widened(name: str, stored: Tensor, fresh: Tensor | None) -> Tensor:
    """An adapter of a lower rank fills the first ranks of a new one, whose others add nothing."""
    if fresh is None or not name.startswith("encoder.adapters."):
        return stored
    axis = int(name.endswith(".up"))
    rank, spare = stored.size(axis), fresh.size(axis) - stored.size(axis)
    if spare <= 0 or stored.size(1 - axis) != fresh.size(1 - axis):
        return stored
    return torch.cat([stored.to(fresh), fresh.narrow(axis, rank, spare)], axis)
