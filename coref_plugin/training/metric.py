"""The public path of the metric."""

from coref_plugin.models.metric import CorefScores

__all__ = ["CorefScores"]
