"""Predictions on labelled documents, made as validation makes them."""

from dataclasses import replace
from typing import Any

from coref_plugin.document import Document
from coref_plugin.models.stream import Options


def predict(model: Any, gold: list[Document], options: Options = Options()) -> list[Document]:
    """The model is given the gold mentions only if it or `options` asks, and never the links.

    The outputs of frozen layers go through the cache, where training finds them again.
    """
    unlinked = [replace(doc, clusters=[[span] for span in doc.mentions]) for doc in gold]
    training = model.training
    predicted = [found.document for found in model.resolve(unlinked, options, cached=True)]
    model.train(training)
    return predicted
