"""What we need to know about the inside of a Hugging Face encoder, whatever its architecture."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from copy import deepcopy
from typing import Any

import torch
from torch import Tensor, nn

from coref_plugin._util.progress import quiet_transformers
from coref_plugin.encoders.pretrained import Pretrained
from coref_plugin.errors import CorefError

# Encoder-decoder models whose encoder transformers can load alone.
_T5 = ("t5", "mt5")
_REFUSED = {
    "xlnet": "its layers put the batch second, and its inputs are padded on the left",
    "funnel": "its upper layers have fewer vectors than there are subwords",
}


def check_supported(config: Any) -> None:
    """Refuses, by name, an architecture that would fail later or give wrong vectors."""
    kind = config.model_type
    reason = _REFUSED.get(kind)
    if config.is_encoder_decoder and kind not in _T5:
        reason = "of encoder-decoder models, only T5 and mT5 can be used"
    if reason:
        raise CorefError(
            f"the architecture of {config.name_or_path!r}, {kind}, is not supported: {reason}"
        )


def allows_int8(config: Any) -> bool:
    """An export of Longformer holds only for inputs of as many windows as it was traced on."""
    return config.model_type != "longformer"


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
    rest = _shared_outputs(layers[0], states.size(1)) if layers else ()

    def hand_on(hidden_states: Tensor, *_args: Any, **_kwargs: Any) -> Any:
        # Longformer has padded its input to a whole number of windows.
        padded = nn.functional.pad(states, (0, 0, 0, hidden_states.size(1) - states.size(1)))
        return (padded, *rest) if as_tuple else padded

    kept = [layer for layer in layers if "forward" not in vars(layer)]  # see `drop`
    for layer in kept:
        layer.forward = hand_on  # type: ignore[assignment]
    try:
        yield
    finally:
        for layer in kept:
            del layer.forward


def drop(transformer: Any, numbers: Sequence[int]) -> list[str]:
    """Has these layers hand on their input, and gives the prefixes of the tensors that they lose.

    They keep their places, so the other layers keep their numbers and their tensors' names.
    """
    layers = find_layers(transformer)
    if wrong := [number for number in numbers if not 1 <= number < len(layers)]:
        raise CorefError(
            f"dropped_layers has {wrong[0]}, which is no layer below the last one read"
        )
    if numbers and gives_tuple(transformer, layers[0]):
        raise CorefError(f"dropped_layers does not support {transformer.config.model_type}")
    dropped = [layers[number - 1] for number in numbers]
    for layer in dropped:
        for name, _ in list(layer.named_children()):
            delattr(layer, name)
        layer.forward = _unchanged  # type: ignore[method-assign]
    return [f"{name}." for name, module in transformer.named_modules() if module in dropped]


def _unchanged(hidden_states: Tensor, *_args: Any, **_kwargs: Any) -> Tensor:
    return hidden_states


def _shared_outputs(lowest: Any, length: int) -> tuple[Tensor | None, ...]:
    """What a layer gives besides its states. T5's lowest makes the position bias of them all."""
    for module in lowest.modules():
        if getattr(module, "has_relative_attention_bias", False):
            return module.compute_bias(length, length), None
    return (None,)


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
    from transformers import AutoModel, AutoModelForTextEncoding

    config = deepcopy(full_config)
    config.num_hidden_layers = depth
    for key in ("layer_types", "attention_window"):
        if isinstance(each_layers := getattr(config, key, None), list):
            setattr(config, key, each_layers[:depth])
    if config.model_type == "big_bird":
        # Or it would change to this for good at the first short segment, with new modules.
        config.attention_type = "original_full"
    auto_class = AutoModelForTextEncoding if config.model_type in _T5 else AutoModel
    with quiet_transformers():
        if weights is None:
            transformer = auto_class.from_config(config, dtype=torch.float32)
        else:
            transformer = weights.weights(auto_class, config, dtype=torch.float32)
    if getattr(transformer, "pooler", None) is not None:
        transformer.pooler = None
    return transformer
