"""The files of the ELMo encoder, with random weights."""

import json
from pathlib import Path

import h5py
import numpy as np

ORIGINAL_FILTERS = (32, 32, 64, 128, 256, 512, 1024)  # for the widths 1 to 7


def write(
    folder: Path, filters: tuple[int, ...] = ORIGINAL_FILTERS, cell: int = 4096, output: int = 512
) -> dict[str, str]:
    """The variables of `weak/ontonotes_elmo`. The default shape is that of the original ELMo."""
    widths, total, character = list(enumerate(filters, 1)), sum(filters), 16
    cnn = {"activation": "relu", "filters": widths, "n_highway": 2, "embedding": {"dim": character}}
    lstm = {"dim": cell, "projection_dim": output, "n_layers": 2, "cell_clip": 3, "proj_clip": 3}
    options = {
        "char_cnn": cnn | {"max_characters_per_token": 50},
        "lstm": lstm | {"use_skip_connections": True},
    }
    shapes: dict[str, tuple[int, ...]] = {
        "char_embed": (261, character),
        "CNN_proj/W_proj": (total, output),
        "CNN_proj/b_proj": (output,),
    }
    for width, count in widths:
        shapes[f"CNN/W_cnn_{width - 1}"] = (1, width, character, count)
        shapes[f"CNN/b_cnn_{width - 1}"] = (count,)
    gates = {"W_0": (2 * output, 4 * cell), "B": (4 * cell,), "W_P_0": (cell, output)}
    for layer in range(2):
        for part in "transform", "carry":
            shapes[f"CNN_high_{layer}/W_{part}"] = (total, total)
            shapes[f"CNN_high_{layer}/b_{part}"] = (total,)
        for way in range(2):
            prefix = f"RNN_{way}/RNN/MultiRNNCell/Cell{layer}/LSTMCell"
            shapes |= {f"{prefix}/{name}": shape for name, shape in gates.items()}

    files = {
        "ELMO_OPTIONS": folder / "options.json",
        "ELMO_WEIGHTS": folder / "weights.hdf5",
        "GLOVE_VECTORS": folder / "glove.txt",
    }
    files["ELMO_OPTIONS"].write_text(json.dumps(options))
    files["GLOVE_VECTORS"].write_text(f"the{' 0.5' * 300}\n")
    draw = np.random.default_rng(0)
    with h5py.File(files["ELMO_WEIGHTS"], "w") as file:
        for name, shape in shapes.items():
            file[name] = draw.standard_normal(shape, dtype="float32") * 0.02
    return {name: str(path) for name, path in files.items()}
