"""Gives the model in training a teacher."""

from typing import Any

import torch
from allennlp.training.callbacks import TrainerCallback

from coref_plugin.errors import CorefError
from coref_plugin.inference.loading import DEFAULT_RUNTIME, load_model
from coref_plugin.models.teacher import Teacher
from coref_plugin.modules.network import Network


@TrainerCallback.register("coref_imitation")
class Imitation(TrainerCallback):
    """The model learns the word vectors of `teacher`, with this `weight`, and its choices on each
    corpus that is `taught`. The vector and the link of a word in `emphasis` count that many times.
    """

    def __init__(
        self,
        serialization_dir: str,
        teacher: str,
        weight: float = 1.0,
        emphasis: dict[str, float] | None = None,
    ) -> None:
        super().__init__(serialization_dir)
        self._name = teacher
        self._weight = weight
        self._emphasis = emphasis
        self._moments = torch.zeros(())

    def on_start(self, trainer: Any, is_primary: bool = True, **kwargs: Any) -> None:
        super().on_start(trainer, is_primary, **kwargs)
        with torch.random.fork_rng():
            model = load_model(self._name, DEFAULT_RUNTIME, str(trainer.cuda_device), None)
        for each in trainer.model, model:
            if not (isinstance(each, Network) and each.encoder.pool_words):
                raise CorefError("coref_imitation needs two incremental models with pool_words")
        self._teacher = trainer.model.teacher = Teacher(model, self._weight, self._emphasis)
        self._teacher.moments = self._moments

    def state_dict(self) -> dict[str, Any]:
        return {"moments": self._teacher.moments}

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        self._moments = state_dict["moments"]
