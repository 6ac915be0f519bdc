"""Each model keeps its tensors on the device of its weights. No GPU is needed."""

from dataclasses import replace

import pretend_gpu
import pytest
import tiny
import torch
import weak
from allennlp.common import Params
from allennlp.common.params import with_overrides
from allennlp.data import Vocabulary
from allennlp.models import Model

from coref_plugin.models import c2f_coref  # noqa: F401 (registers the models)
from coref_plugin.models.stream import Options
from coref_plugin.training.muon import Muon

STORY = replace(tiny.story(14), genre="tc")
SHORT = {"segment_length": 32}


@pytest.fixture
def gpu(monkeypatch):
    monkeypatch.setattr(torch, "from_numpy", pretend_gpu.from_numpy)
    return pretend_gpu.PretendGpu()


@pytest.mark.parametrize(
    "mistake",
    [
        lambda weight: weight + torch.ones(2),
        lambda weight: torch.cat([weight, weight.cpu()]),
        lambda weight: torch.arange(2)[weight.long()],
        lambda weight: weight.numpy(),
    ],
)
def test_the_pretence_catches_what_a_gpu_would(gpu, mistake):
    weight = torch.ones(2)
    with gpu, pytest.raises(RuntimeError, match="GPU"):
        mistake(weight)


def train_and_predict(model, gpu, *options):
    optimizer = Muon([pair for pair in model.named_parameters() if pair[1].requires_grad])
    with gpu:
        for _ in range(2):  # the second reads the cache of frozen layers
            loss = model.train()([STORY])["loss"]
            assert loss.device == pretend_gpu.GPU
        loss.backward()
        optimizer.step()
        model.eval()([STORY])
        for each in options:
            assert next(model.resolve([STORY], each)).document.clusters


@pytest.mark.parametrize(
    ("preset", "keys"),
    [
        ("fast", {"encoder": SHORT | {"trainable_layers": 1}, "mention_threshold": None}),
        ("paper", {"encoder": SHORT, "singletons": False, "mention_threshold": None}),
    ],
)
def test_the_incremental_model(gpu, preset, keys):
    model = tiny.model(preset, passage_segments=1, **keys)
    given = Options(given_mentions=True, singletons=True)
    train_and_predict(model, gpu, Options(threshold=-1e3), given)


@pytest.mark.parametrize("name", ["c2f_cpu", "ontonotes_spanbert_base"])
def test_the_c2f_model(gpu, name):
    changes = weak.ENCODER | {"model.encoder.segment_length": 32, "model.ranker.hidden_size": 8}
    settings = with_overrides(weak.evaluate(name, WEAK_ROOT="labels"), changes)["model"]
    model = Model.from_params(Params(settings), vocab=Vocabulary())
    train_and_predict(model, gpu, Options(threshold=-1e3))
