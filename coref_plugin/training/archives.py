"""The public path of loading an archive."""

from coref_plugin.archive.loading import load

__all__ = ["load"]
