"""Predictions on a corpus, and the callback that saves them after each epoch."""

from pathlib import Path
from typing import Any, Dict  # noqa: UP035 (AllenNLP reads these annotations)

from allennlp.common import Params
from allennlp.data import DatasetReader
from allennlp.training.callbacks import TrainerCallback

from coref_plugin._util.files import write_json
from coref_plugin.document import Document
from coref_plugin.errors import CorefError
from coref_plugin.scoring.overlap import Clusters
from coref_plugin.study.spec import Json
from coref_plugin.study.store import read_json
from coref_plugin.training.evaluation import predict


def read_documents(data: Json) -> list[Document]:
    reader = DatasetReader.from_params(Params(data["reader"]).duplicate())
    documents = list(reader.documents(data["data_path"]))
    if not documents:
        raise CorefError(f"{data['data_path']} holds no document")
    return documents


def _epoch_file(run: Path, epoch: int) -> Path:
    return run / f"predictions_epoch_{epoch}.json"


def saved_epochs(run: Path) -> list[dict[str, list[Clusters]]]:
    """For each epoch, the clusters of each document of `dev` and `test`."""
    epochs: list[dict[str, list[Clusters]]] = []
    while (path := _epoch_file(run, len(epochs))).exists():
        epochs.append(read_json(path))
    return epochs


@TrainerCallback.register("epoch_predictions")
class EpochPredictions(TrainerCallback):
    """Saves what each epoch predicts, so that model selection can be replayed afterwards."""

    def __init__(
        self,
        serialization_dir: str,
        dev: Dict[str, Any],  # noqa: UP006
        test: Dict[str, Any],  # noqa: UP006
    ) -> None:
        super().__init__(serialization_dir)
        self._gold = {"dev": read_documents(dev), "test": read_documents(test)}

    def on_epoch(
        self, trainer: Any, metrics: Json, epoch: int, is_primary: bool = True, **kwargs: Any
    ) -> None:
        if is_primary:
            clusters = {
                split: [document.clusters for document in predict(trainer.model, gold)]
                for split, gold in self._gold.items()
            }
            write_json(_epoch_file(Path(self.serialization_dir), epoch), clusters)
