"""A terminal that shows how training goes, where AllenNLP's shows its whole log."""

import logging
import sys
from typing import Any

from allennlp.commands.train import TrainModel
from allennlp.common import Params
from allennlp.training import TrainerCallback

from coref_plugin._util.progress import note


@TrainModel.register("coref_quiet", constructor="from_partial_objects")
class QuietTraining(TrainModel):
    """A config's top-level `type`. Warnings and bars still show, and `out.log` has everything."""

    @classmethod
    def from_params(cls, params: Params, **extras: Any) -> "QuietTraining":
        for handler in logging.getLogger().handlers:
            if getattr(handler, "stream", None) is sys.stdout:
                handler.setLevel(logging.WARNING)
        if (trainer := params.params.get("trainer")) and "callbacks" not in trainer:
            trainer["callbacks"] = [{"type": "coref_epoch_line"}]
        return super().from_params(params, **extras)


@TrainerCallback.register("coref_epoch_line")
class EpochLine(TrainerCallback):
    def on_epoch(
        self, trainer: Any, metrics: dict[str, Any], epoch: int, is_primary: bool = True, **_: Any
    ) -> None:
        line = f"epoch {epoch + 1}: loss {metrics.get('training_loss', 0):.1f}"
        if "validation_coref_f1" in metrics:
            line += f", dev CoNLL F1 {100 * metrics['validation_coref_f1']:.1f}"
            line += " (the best so far)" * (metrics.get("best_epoch") == epoch)
        if is_primary:
            note(line)
