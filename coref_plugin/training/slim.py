"""The public path of slimming an archive."""

from coref_plugin.archive.slim import slim

__all__ = ["slim"]
