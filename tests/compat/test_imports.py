import sys
from importlib import import_module
from importlib.util import find_spec

import pytest
import torch
from allennlp.common import Params
from allennlp.training.optimizers import Optimizer

from coref_plugin.compat.imports import STAND_INS, Deferred


@pytest.mark.parametrize("name", [name for name in STAND_INS if "checklist" not in name])
def test_each_patched_module_imports_and_no_stand_in_leaks(name):
    assert import_module(name).__name__ == name
    assert not any(isinstance(module, Deferred) for module in sys.modules.values())


def test_a_deferred_name_is_the_real_one_once_used():
    fraction = Deferred("fractions").Fraction
    assert fraction(1, 2) == 0.5 and isinstance(fraction(1, 2), fraction)


@pytest.mark.skipif(find_spec("torchvision") is not None, reason="torchvision is installed")
def test_torchvision_is_missed_only_when_called():
    from allennlp.data.image_loader import TorchImageLoader
    from transformers.utils import is_torchvision_available

    assert not is_torchvision_available()
    with pytest.raises(ModuleNotFoundError, match="torchvision"):
        TorchImageLoader(image_backend="PIL")


def test_huggingface_adamw_steps_as_torchs_does():
    ours, theirs = (torch.nn.Parameter(torch.ones(2)) for _ in range(2))
    params = Params({"type": "huggingface_adamw", "lr": 0.1, "weight_decay": 0.01})
    patched = Optimizer.from_params(params, model_parameters=[("weight", ours)])
    for weight, optimizer in ((ours, patched), (theirs, torch.optim.AdamW([theirs], lr=0.1))):
        weight.sum().backward()
        optimizer.step()
    assert torch.equal(ours, theirs) and ours[0] < 1


def test_allennlp_models_reads_ontonotes_parses_through_the_deferred_nltk():
    from allennlp_models.common.ontonotes import Tree

    assert Tree.fromstring("(NP (DT the) (NN dog))").leaves() == ["the", "dog"]
