"""Words to vectors: segments, the transformer, its cache and its int8 runtime."""
