"""Metrics and analyses over Documents. Nothing here imports torch or AllenNLP."""

from coref_plugin.scoring.corpus import score

__all__ = ["score"]
