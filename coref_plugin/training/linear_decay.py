"""The learning rates of Joshi et al. (2020), under which only the encoder warms up."""

import torch
from allennlp.training.learning_rate_schedulers import LearningRateScheduler

from coref_plugin.errors import CorefError


@LearningRateScheduler.register("coref_linear_decay")
class LinearDecay(LearningRateScheduler):
    """Each rate falls in a line from the first step, to reach 0 after the last.

    A parameter group with the key `warmup` spends that share of the steps rising from 0 instead.
    """

    def __init__(
        self, optimizer: torch.optim.Optimizer, num_epochs: int, num_steps_per_epoch: int | None
    ) -> None:
        if num_steps_per_epoch is None:
            raise CorefError(
                "coref_linear_decay needs data_loader.batches_per_epoch to read lazily"
            )
        self._steps = max(num_epochs * num_steps_per_epoch, 1)
        self._taken = 0
        super().__init__(optimizer)

    def get_values(self) -> list[float]:
        done = self._taken / self._steps
        warmups = (group.get("warmup", 0) for group in self.optimizer.param_groups)
        return [
            rate * (done / warmup if done < warmup else max(1 - done, 0))
            for rate, warmup in zip(self.base_values, warmups, strict=True)
        ]

    def step_batch(self, batch_num_total: int | None = None) -> None:
        """The trainer calls this just before it takes step `batch_num_total`, counted from 1."""
        self._taken = self._taken + 1 if batch_num_total is None else batch_num_total - 1
        for group, rate in zip(self.optimizer.param_groups, self.get_values(), strict=True):
            group["lr"] = rate
