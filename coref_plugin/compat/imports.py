"""Stand-ins for what single AllenNLP modules import: libraries that are gone, unwanted or slow."""

import pkgutil
from collections.abc import Callable
from importlib import import_module
from importlib.util import find_spec
from types import SimpleNamespace
from typing import Any


class Deferred:
    """A dotted name that is imported when it is first called, and fails no sooner than that."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __getattr__(self, attribute: str) -> "Deferred":
        if attribute.startswith("_"):
            raise AttributeError(attribute)
        return Deferred(f"{self._name}.{attribute}")

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return pkgutil.resolve_name(self._name)(*args, **kwargs)

    def __getitem__(self, key: Any) -> Any:
        return pkgutil.resolve_name(self._name)[key]

    def __instancecheck__(self, instance: object) -> bool:
        return isinstance(instance, pkgutil.resolve_name(self._name))


def _fairscale(name: str) -> Any:
    class FullyShardedDataParallel:
        def __init__(self, *args: Any, **kwargs: Any) -> None:
            raise ModuleNotFoundError("Sharded training needs: pip install fairscale")

    if find_spec("fairscale"):
        return import_module(name)
    deferred = Deferred(name)
    vars(deferred)["FullyShardedDataParallel"] = FullyShardedDataParallel  # it is subclassed
    return deferred


def _transformers_with_adamw(name: str) -> Any:
    import torch
    from transformers.optimization import Adafactor

    class AdamW(torch.optim.AdamW):
        def __init__(self, params: Any, correct_bias: bool = True, **kwargs: Any) -> None:
            if not correct_bias:
                raise ValueError("correct_bias: false went with transformers.AdamW; remove the key")
            super().__init__(params, **kwargs)

    return SimpleNamespace(AdamW=AdamW, Adafactor=Adafactor)


def _nltk_without_downloads(name: str) -> Any:
    deferred = Deferred(name)
    vars(deferred)["data"] = SimpleNamespace(find=lambda resource: None)
    return deferred


def _rouge(name: str) -> Any:
    class Rouge:
        def __init__(self, **options: Any) -> None:
            self._options = options

        def get_scores(self, *args: Any) -> Any:
            return import_module("rouge").Rouge(**self._options).get_scores(*args)

    return SimpleNamespace(Rouge=Rouge)


def _checklist(name: str) -> Any:
    from importlib.metadata import distribution

    distribution("checklist")  # its error is the ImportError that AllenNLP expects
    return import_module(name)


# AllenNLP module -> library -> what its import statements get, given the dotted name they ask for.
STAND_INS: dict[str, dict[str, Callable[[str], Any]]] = {
    # `HfFolder` and `Repository` are gone from huggingface_hub.
    "allennlp.common.push_to_hf": {"huggingface_hub": Deferred},
    # Only vision models call torchvision, whose builds are each tied to one build of torch.
    "allennlp.data.image_loader": {"torchvision": Deferred},
    "allennlp.modules.vision.grid_embedder": {"torchvision": Deferred},
    "allennlp.modules.vision.region_detector": {"torchvision": Deferred},
    # Only sharded training calls fairscale, which has no wheel.
    "allennlp.nn.checkpoint.fairscale_checkpoint_wrapper": {"fairscale": Deferred},
    "allennlp.nn.parallel.fairscale_fsdp_accelerator": {"fairscale": _fairscale},
    # `transformers.AdamW` is gone, and `huggingface_adamw` subclasses it.
    "allennlp.training.optimizers": {"transformers": _transformers_with_adamw},
    # On import it downloads NLTK data and builds a scorer from the unmaintained py-rouge.
    "allennlp_models.rc.tools.narrativeqa": {"nltk": _nltk_without_downloads, "rouge": _rouge},
    # These try an optional library, and would run any checklist.py in the working folder.
    "allennlp.common.util": {"checklist": _checklist},
    "allennlp.confidence_checks.task_checklists.task_suite": {"checklist": _checklist},
    # The rest save time: these libraries are slow to import, and prediction calls none of them.
    "allennlp.common.cached_transformers": {"transformers": Deferred},
    "allennlp.data.data_loaders.data_collator": {"transformers": Deferred},
    "allennlp.data.tokenizers.pretrained_transformer_tokenizer": {"transformers": Deferred},
    "allennlp.data.vocabulary": {"transformers": Deferred},
    "allennlp.modules.token_embedders.pretrained_transformer_embedder": {"transformers": Deferred},
    "allennlp.modules.transformer.activation_layer": {"transformers": Deferred},
    "allennlp.fairness.fairness_metrics": {"scipy": Deferred},
    "allennlp.fairness.bias_direction": {"sklearn": Deferred},
    "allennlp.fairness.bias_mitigators": {"sklearn": Deferred},
    "allennlp.training.metrics.auc": {"sklearn": Deferred},
    "allennlp.training.metrics.evalb_bracketing_scorer": {"nltk": Deferred},
    "allennlp.training.metrics.spearman_correlation": {"scipy": Deferred},
    "allennlp_models.classification.dataset_readers.stanford_sentiment_tree_bank": {
        "nltk": Deferred
    },
    "allennlp_models.coref.metrics.conll_coref_scores": {"scipy": Deferred},
    "allennlp_models.common.ontonotes": {"nltk": Deferred},
    "allennlp_models.structured_prediction.dataset_readers.penn_tree_bank": {"nltk": Deferred},
    "allennlp_models.structured_prediction.models.constituency_parser": {"nltk": Deferred},
    "allennlp_models.structured_prediction.predictors.constituency_parser": {"nltk": Deferred},
}
