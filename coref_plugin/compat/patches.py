"""Compatibility patches to AllenNLP's modules, each made as its module is imported."""

import os
from collections.abc import Callable
from functools import partial, wraps
from pathlib import Path
from typing import Any

Patch = Callable[[Any], None]
PATCHES: dict[str, list[Patch]] = {}


def patches(module_name: str) -> Callable[[Patch], Patch]:
    """Register a function to be called with that AllenNLP module, as it is imported."""

    def register(patch: Patch) -> Patch:
        PATCHES.setdefault(module_name, []).append(patch)
        return patch

    return register


@patches("allennlp.common.file_utils")
def _local_paths(module: Any) -> None:
    """`cached_path` now makes its folder even for a local file, and a home may be read-only."""
    stock = module.cached_path

    @wraps(stock)
    def cached_path(url_or_filename: Any, *args: Any, **kwargs: Any) -> str:
        if not (args or kwargs) and os.path.exists(url_or_filename):
            return str(Path(url_or_filename))
        return stock(url_or_filename, *args, **kwargs)

    module.cached_path = cached_path


@patches("allennlp.common.cached_transformers")
def _tokenizers(module: Any) -> None:
    """Tokenizers no longer take `add_special_tokens`, and have lost two methods."""
    stock = module.get_tokenizer

    @wraps(stock)
    def get_tokenizer(model_name: str, add_special_tokens: bool = True, **kwargs: Any) -> Any:
        tokenizer = stock(model_name, **kwargs)
        for method in (encode_plus, build_inputs_with_special_tokens):
            if not hasattr(tokenizer, method.__name__):
                setattr(tokenizer, method.__name__, partial(method, tokenizer))
        return tokenizer

    module.get_tokenizer = get_tokenizer


def encode_plus(tokenizer: Any, *args: Any, **kwargs: Any) -> Any:
    return tokenizer(*args, **kwargs)


def build_inputs_with_special_tokens(tokenizer: Any, ids: list[int]) -> list[int]:
    probe = tokenizer("a", return_special_tokens_mask=True)
    special = probe["special_tokens_mask"]
    start, end = special.index(0), len(special) - special[::-1].index(0)
    return probe["input_ids"][:start] + ids + probe["input_ids"][end:]


@patches("allennlp.common.registrable")
def _our_preco_wins(module: Any) -> None:
    """allennlp-models has a reader named `preco` too, and may be imported after ours."""
    stock = module.Registrable.register.__func__

    def register(cls: Any, name: str, *args: Any, **kwargs: Any) -> Callable[[Any], Any]:
        def add(subclass: Any) -> Any:
            taken = name == "preco" and name in cls._registry[cls]
            if taken and subclass.__module__.startswith("allennlp_models."):
                return subclass
            return stock(cls, name, *args, **kwargs)(subclass)

        return add

    module.Registrable.register = classmethod(register)
