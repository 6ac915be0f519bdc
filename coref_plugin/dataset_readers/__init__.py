"""Registered dataset readers: a format, a split, Instances."""

from coref_plugin.dataset_readers.corpora import CorefUdReader, LitBankReader
from coref_plugin.dataset_readers.documents import DocumentReader

__all__ = ["CorefUdReader", "DocumentReader", "LitBankReader"]
