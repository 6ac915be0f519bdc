"""The predictor behind `allennlp predict`."""

import json
from collections.abc import Iterable, Sequence

from allennlp.common import JsonDict
from allennlp.data import DatasetReader, Instance
from allennlp.models import Model
from allennlp.predictors import Predictor

from coref_plugin.document import Document
from coref_plugin.errors import CorefError
from coref_plugin.formats.json.jsonl import from_json, to_json
from coref_plugin.models.stream import Options
from coref_plugin.text.sentences import sentences_of_words


@Predictor.register("incremental_coref")
class IncrementalCorefPredictor(Predictor):
    """Takes and gives lines of the `jsonl` format. `{"document": "raw text"}` is taken too.

    singletons: whether to keep entities that are mentioned once; by default, as in training.
    threshold: the score that a link must beat.
    language: the tokeniser for raw text; by default, the model's.
    conventions: whose guidelines to follow, for a model that knows several.
    find_speakers: whether to read who speaks from raw text.
    """

    def __init__(
        self,
        model: Model,
        dataset_reader: DatasetReader,
        frozen: bool = True,
        singletons: bool | None = None,
        threshold: float = 0.0,
        language: str | None = None,
        conventions: str | None = None,
        find_speakers: bool = True,
    ) -> None:
        super().__init__(model, dataset_reader, frozen)
        self._options = Options(singletons=singletons, threshold=threshold, conventions=conventions)
        self._language = language or getattr(model, "language", "en")
        self._find_speakers = find_speakers
        if getattr(model, "configured_runtime", None) == "auto":  # training and scoring use torch
            model.set_runtime("auto")
        self._lines_read = 0

    def predict(self, document: str) -> JsonDict:
        return self.predict_json({"document": document})

    def predict_tokenized(self, tokenized_document: Sequence[str]) -> JsonDict:
        return self.predict_json(
            {"sentences": sentences_of_words(tokenized_document, self._language)}
        )

    def load_line(self, line: str) -> JsonDict:
        """A line without an id gets its position, as it does when it is read as gold."""
        position, self._lines_read = self._lines_read, self._lines_read + 1
        try:
            value = json.loads(line.removeprefix("\ufeff"))
            return to_json(self._document(value, str(position)))
        except (CorefError, json.JSONDecodeError) as error:
            raise CorefError(f"document {position + 1} of the input: {error}") from None

    def predict_instance(self, instance: Instance) -> JsonDict:
        return self.predict_batch_instance([instance])[0]

    def predict_batch_instance(self, instances: list[Instance]) -> list[JsonDict]:
        return self._predict(instance["documents"].metadata for instance in instances)

    def _json_to_instance(self, json_dict: JsonDict) -> Instance:
        return self._dataset_reader.text_to_instance(self._document(json_dict))

    def _document(self, line: JsonDict, id: str = "") -> Document:
        document = from_json(
            line, id=id, language=self._language, find_speakers=self._find_speakers
        )
        marked = {"clusters", "char_clusters"} & {key.lower() for key in line}
        if getattr(self._model, "gold_mentions", False) and not marked:
            raise CorefError(
                "this model was trained on given mentions and cannot find any: "
                'give yours as "clusters" or "char_clusters"'
            )
        return document

    def _predict(self, documents: Iterable[Document]) -> list[JsonDict]:
        return [to_json(found.document) for found in self._model.resolve(documents, self._options)]
