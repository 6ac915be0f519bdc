"""The fastcoref package's own code, with an untrained head: weights do not change its work."""

from collections.abc import Callable
from tempfile import TemporaryDirectory

import spacy
from transformers import AutoConfig, AutoTokenizer

# The published model's encoder, and the settings of its head.
ENCODER = "distilbert/distilroberta-base"
_HEAD = {
    "max_span_length": 30,
    "top_lambda": 0.25,
    "ffnn_size": 1024,
    "dropout_prob": 0.3,
    "max_segment_len": 512,
}


def load(device: str) -> Callable[[list[str]], object]:
    import datasets
    from fastcoref import FCoref
    from fastcoref.coref_models.modeling_fcoref import FCorefModel

    datasets.disable_progress_bars()
    FCorefModel.all_tied_weights_keys = {}  # transformers 5 wants what its constructor never sets
    with TemporaryDirectory() as folder:
        config = AutoConfig.from_pretrained(ENCODER)
        config.coref_head = _HEAD
        FCorefModel(config).save_pretrained(folder)
        AutoTokenizer.from_pretrained(ENCODER).save_pretrained(folder)
        return FCoref(folder, device, spacy.blank("en"), enable_progress_bar=False).predict
