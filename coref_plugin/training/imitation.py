"""Distillation through word vectors: the model in training learns to give what a teacher's gives.

A label says a few bits about one word in three, and a vector says hundreds about each.
"""

from collections.abc import Sequence
from typing import Any

import torch
from allennlp.training.callbacks import TrainerCallback
from more_itertools import split_into
from torch import Tensor, nn

from coref_plugin.encoders.segmenter import Segment
from coref_plugin.errors import CorefError
from coref_plugin.inference.loading import DEFAULT_RUNTIME, load_model
from coref_plugin.modules.network import Network

_MEMORY = 50_000  # words over which the map between the two models is fitted
_RIDGE = 1e-3


@TrainerCallback.register("coref_imitation")
class Imitation(TrainerCallback):
    """Adds to the loss, `weight` times a word, the share of the variance of the vectors of
    `teacher` that no linear map of the model's own explains.

    The map is fitted by least squares as training goes, so the archive gains no parameters.
    """

    def __init__(self, serialization_dir: str, teacher: str, weight: float = 1.0) -> None:
        super().__init__(serialization_dir)
        self._name = teacher
        self._weight = weight
        self._moments = torch.zeros(())

    def on_start(self, trainer: Any, is_primary: bool = True, **kwargs: Any) -> None:
        super().on_start(trainer, is_primary, **kwargs)
        with torch.random.fork_rng():
            self._teacher = load_model(self._name, DEFAULT_RUNTIME, str(trainer.cuda_device), None)
        for model in trainer.model, self._teacher:
            if not (isinstance(model, Network) and model.encoder.pool_words):
                raise CorefError("coref_imitation needs two incremental models with pool_words")
        trainer.model.vector_loss = self._loss

    def state_dict(self) -> dict[str, Any]:
        return {"moments": self._moments}

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        self._moments = state_dict["moments"]

    def _loss(self, segments: Sequence[Segment], vectors: Sequence[Tensor]) -> Tensor:
        with torch.autocast(vectors[0].device.type, enabled=False):
            own = nn.functional.pad(torch.cat(list(vectors)).float(), (0, 1), value=1.0)
            wanted = self._targets(segments)
            weights, variance = self._fit(own.detach(), wanted)
            return self._weight * (own @ weights - wanted).square().sum() / variance

    @torch.no_grad()
    def _targets(self, segments: Sequence[Segment]) -> Tensor:
        """The teacher has its own subwords, so it cuts each segment's sentences anew."""
        texts = (split_into(each.words, each.sentence_lengths) for each in segments)
        theirs = [part for text in texts for part in self._teacher.encoder.segmenter(text)]
        return torch.cat(self._teacher.vectors(theirs, cached=False))

    def _fit(self, own: Tensor, wanted: Tensor) -> tuple[Tensor, Tensor]:
        """The map, and the total variance of `wanted`. The last column of `own` is all ones."""
        both, size = torch.cat([own, wanted], dim=1), own.size(1)
        faded = self._moments.to(own.device) * (1 - 1 / _MEMORY) ** len(both)
        self._moments = faded + both.T @ both
        means = self._moments / self._moments[size - 1, size - 1]
        ridge = _RIDGE * torch.eye(size, device=own.device)
        weights = torch.linalg.solve(means[:size, :size] + ridge, means[:size, size:])
        return weights, (means.diagonal()[size:] - means[size - 1, size:].square()).sum()
