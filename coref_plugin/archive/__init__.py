"""The archive format: its manifest, safe unpacking, slim weights, and filling a model from it."""
