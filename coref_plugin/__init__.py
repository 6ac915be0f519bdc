"""Coreference resolution for text that is not OntoNotes: an AllenNLP plugin."""

from coref_plugin.api.resolved_text import resolve_text
from coref_plugin.document import Document
from coref_plugin.errors import CorefError

__all__ = ["CorefError", "Document", "resolve_text"]
