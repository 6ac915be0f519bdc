"""What our models share outside training: predictions as Documents, scored by our metric."""

from typing import Any

from allennlp.models import Model

from coref_plugin.document import Document
from coref_plugin.formats.json.jsonl import to_json
from coref_plugin.models.metric import CorefScores


class ScoredModel(Model):
    default_predictor = "incremental_coref"
    _scores: CorefScores

    def get_metrics(self, reset: bool = False) -> dict[str, float]:
        return {} if self.training else self._scores.get_metric(reset)

    def make_output_human_readable(self, output_dict: dict[str, Any]) -> dict[str, Any]:
        return {"predictions": [to_json(document) for document in output_dict["predictions"]]}

    def _scored(self, gold: list[Document], predictions: list[Document]) -> dict[str, Any]:
        """Count `predictions` in the metric, and give them as the output of `forward`."""
        for labelled, predicted in zip(gold, predictions, strict=True):
            self._scores(labelled, predicted)
        return {"predictions": predictions}
