"""Mends to AllenNLP's modules, each made as its module is imported."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial, wraps
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from coref_plugin.errors import CorefError

Patch = Callable[[Any], None]
PATCHES: dict[str, list[Patch]] = {}

_only_registered = ContextVar("only_registered", default=False)


def _patches(module_name: str) -> Callable[[Patch], Patch]:
    def register(patch: Patch) -> Patch:
        PATCHES.setdefault(module_name, []).append(patch)
        return patch

    return register


@contextmanager
def only_registered_names() -> Iterator[None]:
    token = _only_registered.set(True)
    try:
        yield
    finally:
        _only_registered.reset(token)


@_patches("allennlp.common.registrable")
def _class_paths(module: Any) -> None:
    """A `type` may be the path of any callable, which would let an archive's config run code."""
    resolve = module.Registrable.resolve_class_name.__func__

    def resolve_class_name(cls: Any, name: str) -> Any:
        if _only_registered.get() and name not in cls.list_available():
            raise CorefError(f"its config names {name!r}, which is no registered {cls.__name__}")
        return resolve(cls, name)

    module.Registrable.resolve_class_name = classmethod(resolve_class_name)


@_patches("allennlp.models.archival")
def _archives(module: Any) -> None:
    """Archives are unpacked unfiltered, their config is run as jsonnet, and they lack encoders."""
    from coref_plugin.training import stored

    stock_load, stock_write = module.load_archive, module.archive_model

    @wraps(stock_load)
    def load_archive(archive_file: Any, *args: Any, **kwargs: Any) -> Any:
        from coref_plugin.training import archives

        if "://" in os.fspath(archive_file):
            archive_file = module.cached_path(archive_file)
        with stored.unpacked(archive_file) as folder:
            return archives.load_folder(folder, *args, **kwargs)

    @wraps(stock_write)
    def archive_model(serialization_dir: Any, *args: Any, **kwargs: Any) -> str:
        from coref_plugin.training import archives

        ours = Path(serialization_dir, stored.MANIFEST).exists()
        return (archives.write if ours else stock_write)(serialization_dir, *args, **kwargs)

    module.load_archive, module.archive_model = load_archive, archive_model


@_patches("allennlp.commands")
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


@_patches("allennlp.training.gradient_descent_trainer")
def _autocast(module: Any) -> None:
    """`torch.cuda.amp` is deprecated, and warns even with mixed precision off."""
    import torch

    module.amp = SimpleNamespace(
        autocast=lambda enabled: torch.autocast("cuda", enabled=enabled),
        GradScaler=partial(torch.amp.GradScaler, "cuda"),
    )


@_patches("allennlp.training.moving_average")
def _moving_average(module: Any) -> None:
    """After `--recover` it would average the checkpoint's copies, not the model's parameters."""

    def state_dict(self: Any) -> dict[str, Any]:
        return {"shadows": self._shadows}

    def load_state_dict(self: Any, state: dict[str, Any]) -> None:
        for name, shadow in self._shadows.items():
            shadow.copy_(state["shadows"][name])

    module.MovingAverage.state_dict = state_dict
    module.MovingAverage.load_state_dict = load_state_dict


@_patches("allennlp.common.cached_transformers")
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


@_patches("allennlp.common.registrable")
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
