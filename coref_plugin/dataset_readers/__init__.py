"""Registered dataset readers: a format, a split, Instances."""

from coref_plugin.dataset_readers import corpora
from coref_plugin.dataset_readers.documents import DocumentReader

__all__ = ["DocumentReader", "corpora"]
