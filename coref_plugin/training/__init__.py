"""The trainer, the metric, archives and continued training."""
