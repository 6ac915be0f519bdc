"""Predictions on labelled documents, made as validation makes them."""

from dataclasses import replace
from typing import Any

from coref_plugin.document import Document
from coref_plugin.models.incremental_coref import IncrementalCoref
from coref_plugin.models.stream import Options, resolve


def predict(model: Any, gold: list[Document], options: Options = Options()) -> list[Document]:
    """The model is given the gold mentions only if it or `options` asks, and never the links.

    The outputs of frozen layers go through the cache, where training finds them again.
    """
    unlinked = [replace(doc, clusters=[[span] for span in doc.mentions]) for doc in gold]
    training = model.training
    model.eval()
    if isinstance(model, IncrementalCoref):
        resolutions = resolve(model, unlinked, options, cached=True)
    else:
        resolutions = model.resolve(unlinked, options)
    predicted = [resolution.document for resolution in resolutions]
    model.train(training)
    return predicted
