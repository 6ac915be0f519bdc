"""What we need to know about the inside of a Hugging Face encoder, whatever its architecture."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from copy import deepcopy
from typing import Any

import torch
from torch import Tensor, nn

from coref_plugin.encoders.pretrained import Pretrained
from coref_plugin.errors import CorefError


def check_supported(config: Any) -> None:
    if config.is_encoder_decoder:
        raise CorefError(f"{config.name_or_path!r} is not an encoder")


def find_layers(transformer: Any) -> list[nn.Module]:
    """The transformer layers from the bottom up; none where they share weights, as in ALBERT."""
    for module in transformer.modules():
        if isinstance(module, nn.ModuleList):
            return list(module) if len(module) == transformer.config.num_hidden_layers else []
    return []


def max_positions(transformer: Any) -> int | None:
    """The longest input that the position embeddings allow."""
    size = getattr(transformer.config, "max_position_embeddings", None)
    table = getattr(getattr(transformer, "embeddings", None), "position_embeddings", None)
    padding = getattr(table, "padding_idx", None)  # RoBERTa counts positions from past this
    if size is None or size < 0:
        return None
    return size if padding is None else size - padding - 1


@torch.no_grad()
def gives_tuple(transformer: Any, layer: nn.Module) -> bool:
    """Some architectures' layers return a tensor, and others a tuple that starts with it."""
    outputs = []
    with layer.register_forward_hook(lambda _layer, _input, output: outputs.append(output)):
        transformer(input_ids=torch.zeros(1, 2, dtype=torch.long, device=transformer.device))
    return isinstance(outputs[0], tuple)


@contextmanager
def skipping(layers: list[nn.Module], states: Tensor, as_tuple: bool) -> Iterator[None]:
    """Have `layers` hand on `states`, so that the network's own code runs only those above."""
    output = (states, None) if as_tuple else states
    for layer in layers:
        layer.forward = lambda *_args, **_kwargs: output
    try:
        yield
    finally:
        for layer in layers:
            del layer.forward


def layer_numbers(layers: Sequence[float], depth: int) -> list[int]:
    """Sorted numbers from 0 to `depth`, for shares of the depth and negative numbers too."""
    numbers = sorted(
        {
            max(round(layer * depth), 1)
            if 0 < layer < 1
            else int(layer + (depth + 1) * (layer < 0))
            for layer in layers
        }
    )
    if numbers[0] < 0 or not 1 <= numbers[-1] <= depth:
        raise CorefError(f"cannot read layers {list(layers)} of an encoder that has {depth}")
    return numbers


def load(full_config: Any, depth: int, weights: Pretrained | None) -> Any:
    """The lowest `depth` layers, with no pooler. Without `weights`, they are random."""
    from transformers import AutoModel
    from transformers.utils import logging

    config = deepcopy(full_config)
    config.num_hidden_layers = depth
    if getattr(config, "layer_types", None):
        config.layer_types = config.layer_types[:depth]
    verbosity = logging.get_verbosity()
    logging.set_verbosity_error()  # or it lists each layer that we leave out
    try:
        if weights is None:
            transformer = AutoModel.from_config(config, dtype=torch.float32)
        else:
            transformer = weights.weights(AutoModel, config, dtype=torch.float32)
    finally:
        logging.set_verbosity(verbosity)
    if getattr(transformer, "pooler", None) is not None:
        transformer.pooler = None
    return transformer
