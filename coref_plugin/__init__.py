"""Coreference resolution for text that is not OntoNotes: an AllenNLP plugin."""

from coref_plugin.document import Document
from coref_plugin.errors import CorefError

__all__ = ["CorefError", "Document"]
