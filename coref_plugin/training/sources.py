"""What a run on a user's documents takes from its source's config."""

from typing import Any

from coref_plugin._util.files import AnyPath
from coref_plugin.errors import CorefError

Keys = dict[str, Any]

_OF_ITS_OWN_RUN = ("source_archive", "source_parts", "slim", "initializer", "scoring", "runtime")
_OF_ITS_ENCODERS_RUN = ("cache_gb", "int8_training", "masking")
_DEFAULT_OPTIMIZER = {"type": "adamw", "lr": 1e-3}
# A source that was distilled has too little of these for a few documents.
_LEAST_DROPOUT = 0.15
_LEAST_MUON_RATE = 4e-4


def load(name: AnyPath, model: Keys, encoder_folder: str | None) -> Any:
    """The source, whose config has `model`, with its encoder frozen.

    Loading checks these keys, so it comes before any is copied into a user's config.
    """
    from coref_plugin.archive.loading import load_as_source

    if model.get("type") != "incremental_coref":
        raise CorefError(f"{name} is no incremental_coref model: write your own config for it")
    return load_as_source(name, _frozen(model["encoder"], encoder_folder), bool(encoder_folder))


def network(model: Keys, encoder_folder: str | None, conventions: str | None) -> Keys:
    """The `model` of a run that trains these conventions, with the encoder frozen."""
    keys = {key: value for key, value in model.items() if key not in _OF_ITS_OWN_RUN}
    keys["encoder"] = _frozen(model["encoder"], encoder_folder)
    if context := model.get("context"):
        rates = context.keys() & {"dropout", "input_dropout"}
        keys["context"] = context | {key: max(context[key], _LEAST_DROPOUT) for key in rates}
    if conventions:  # with no settings of their own, so that those of the user's files hold
        keys["conventions"] = model["conventions"] | {conventions: {}}
        keys["default_conventions"] = conventions
    return keys


def optimizer(config: Keys) -> Keys:
    """The source's own, without the groups that set its encoder apart."""
    own = config.get("trainer", {}).get("optimizer")
    if not isinstance(own, dict) or own.get("type") not in ("coref_muon", "adamw", "adam"):
        return _DEFAULT_OPTIMIZER
    keys = {key: value for key, value in own.items() if key != "parameter_groups"}
    if own["type"] == "coref_muon" and "lr" in own:
        keys["lr"] = max(own["lr"], _LEAST_MUON_RATE)
    return keys


def _frozen(encoder: Keys, folder: str | None) -> Keys:
    """Frozen and cached, an encoder reads each document once, however many epochs there are."""
    keys = {key: value for key, value in encoder.items() if key not in _OF_ITS_ENCODERS_RUN}
    return keys | {"trainable_layers": 0} | ({"model_name": folder} if folder else {})
