"""Compatibility patches to AllenNLP's modules, each made as its module is imported."""

import os
import sys
from collections.abc import Callable
from functools import partial, wraps
from types import SimpleNamespace
from typing import Any

from coref_plugin.errors import CorefError

Patch = Callable[[Any], None]
PATCHES: dict[str, list[Patch]] = {}


def patches(module_name: str) -> Callable[[Patch], Patch]:
    """Register a function to be called with that AllenNLP module, as it is imported."""

    def register(patch: Patch) -> Patch:
        PATCHES.setdefault(module_name, []).append(patch)
        return patch

    return register


@patches("allennlp.commands")
def _plain_errors(module: Any) -> None:
    """Errors that a user can mend come with a page of traceback. ALLENNLP_DEBUG brings it back."""
    from allennlp.common.checks import ConfigurationError

    stock_main = module.main

    @wraps(stock_main)
    def main(prog: str | None = None) -> None:
        try:
            stock_main(prog)
        except Exception as error:
            jsonnet = str(error).startswith(("RUNTIME ERROR:", "STATIC ERROR:"))
            mendable = isinstance(error, CorefError | ConfigurationError | FileNotFoundError)
            # A worker's error arrives as the text of its traceback.
            _, from_worker, message = str(error).rpartition("\ncoref_plugin.errors.CorefError: ")
            if os.environ.get("ALLENNLP_DEBUG") or not (jsonnet or mendable or from_worker):
                raise
            sys.exit(f"allennlp: error: {message.strip()}")

    module.main = main


@patches("allennlp.training.gradient_descent_trainer")
def _autocast(module: Any) -> None:
    """`torch.cuda.amp` is deprecated, and warns even with mixed precision off."""
    import torch

    module.amp = SimpleNamespace(
        autocast=lambda enabled: torch.autocast("cuda", enabled=enabled),
        GradScaler=partial(torch.amp.GradScaler, "cuda"),
    )


@patches("allennlp.training.moving_average")
def _moving_average(module: Any) -> None:
    """After `--recover` it would average the checkpoint's copies, not the model's parameters."""

    def state_dict(self: Any) -> dict[str, Any]:
        return {"shadows": self._shadows}

    def load_state_dict(self: Any, state: dict[str, Any]) -> None:
        for name, shadow in self._shadows.items():
            shadow.copy_(state["shadows"][name])

    module.MovingAverage.state_dict = state_dict
    module.MovingAverage.load_state_dict = load_state_dict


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
