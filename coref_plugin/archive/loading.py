"""Loading and writing archives. `hooks.py` sends AllenNLP's own two functions here."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from allennlp.common.params import Params, parse_overrides, remove_keys_from_params
from allennlp.data import Vocabulary
from allennlp.models import Model, archival

from coref_plugin._util.files import AnyPath
from coref_plugin._util.packages import import_own_packages
from coref_plugin.archive import warm_start
from coref_plugin.archive.contents import BEST, Stored
from coref_plugin.archive.model import ArchivedModel
from coref_plugin.archive.registered_names import only_registered_names
from coref_plugin.archive.safety import check_config, check_encoder_is_not_local
from coref_plugin.archive.unpacking import unpacked
from coref_plugin.encoders.converted import Conversion, ConvertedEncoder
from coref_plugin.encoders.int8 import gains_from_int8
from coref_plugin.encoders.pretrained import Pretrained

REGISTERING = ("dataset_readers", "modules", "models", "predictors")
"""The packages whose registered names an archive's config may use."""

_ENCODER = "encoder."
_ENCODER_NAME = "model.encoder.model_name"


def load(
    path: AnyPath,
    *,
    overrides: str | dict[str, Any] = "",
    encoder_folder: AnyPath | None = None,
    cuda_device: int = -1,
) -> archival.Archive:
    """Loads an archive, a run's folder or a bundled model, ready to predict.

    A slim archive takes its frozen tensors from `encoder_folder`, if given, and not from the hub.
    """
    changes = parse_overrides(overrides) if isinstance(overrides, str) else dict(overrides)
    if encoder_folder is not None:
        changes[_ENCODER_NAME] = str(encoder_folder)
    with unpacked(path) as folder:
        archive = load_folder(folder, cuda_device, json.dumps(changes) if changes else "")
    archive.model.eval()
    return archive


def load_for_int8(path: AnyPath, encoder_folder: AnyPath | None = None) -> Any:
    """The model of `load`. If its encoder's int8 form is in the cache, it has only that form."""
    changes = {} if encoder_folder is None else {_ENCODER_NAME: str(encoder_folder)}
    with unpacked(path) as folder:
        stored = _checked(folder, encoder_is_users=bool(changes))
        conversion = _conversion(stored, encoder_folder)
        if conversion and (encoder := conversion.recall()):
            return _around(encoder, stored)
        model: Any = load_folder(folder, overrides=json.dumps(changes) if changes else "").model
        conversion = conversion or _conversion(stored, encoder_folder)  # it may be fetched by now
    if conversion and gains_from_int8(model.encoder):
        conversion.remember(model.encoder)
    return model.eval()


def _conversion(stored: Stored, encoder_folder: AnyPath | None) -> Conversion | None:
    """Only for a slim archive: a full one takes longer to unpack than to load."""
    model = stored.config["model"]
    if not stored.manifest.slim or model["type"] != "incremental_coref":
        return None
    settings = model.get("encoder") or {}
    name = encoder_folder or settings.get("model_name") or stored.manifest.encoder
    if not (folder := Pretrained(str(name), settings.get("revision")).folder):
        return None
    own = {key: tensor for key, tensor in stored.tensors().items() if key.startswith(_ENCODER)}
    return Conversion(folder, [settings, stored.manifest.model_dump()], own)


def _around(encoder: ConvertedEncoder, stored: Stored) -> Any:
    params = _model_params(stored.config["model"], "encoder")
    with only_registered_names():
        model = Model.from_params(params, vocab=Vocabulary(), encoder=encoder)
    rest = {key: tensor for key, tensor in stored.tensors().items() if not key.startswith(_ENCODER)}
    warm_start.fill(model, rest, stored.manifest.model_copy(update={"pretrained": {}}))
    return model.eval()


def _model_params(settings: dict[str, Any], *left_out: str) -> Params:
    params = Params(settings).duplicate()
    remove_keys_from_params(params)
    for key in "source_archive", "source_parts", "runtime", *left_out:
        params.pop(key, None)
    return params


def load_as_source(path: AnyPath, encoder: dict[str, Any], encoder_is_users: bool) -> Any:
    """The model as a run that continues from it begins, with `encoder` as that config key.

    Its adapters are not merged, so what it puts in the layer cache is what the run will look for.
    """
    with unpacked(path) as folder:
        stored = _checked(folder, encoder_is_users)
        params = _model_params(stored.config["model"] | {"encoder": encoder})
        with only_registered_names():
            return Model.from_params(params, vocab=Vocabulary(), restore=(stored, None)).eval()


def _checked(folder: Path, encoder_is_users: bool) -> Stored:
    stored = Stored(folder)
    import_own_packages(*REGISTERING)
    check_config(stored.config, ArchivedModel)
    if not encoder_is_users:
        check_encoder_is_not_local(stored)
    return stored


def load_folder(
    folder: Path,
    cuda_device: int = -1,
    overrides: str | dict[str, Any] = "",
    weights_file: str | None = None,
) -> archival.Archive:
    """AllenNLP's `load_archive`, for one of our archives once it is unpacked."""
    changes = parse_overrides(overrides) if isinstance(overrides, str) else overrides
    _checked(folder, encoder_is_users=_ENCODER_NAME in changes)
    with only_registered_names():
        return archival.load_archive.__wrapped__(folder, cuda_device, overrides, weights_file)


def write(
    serialization_dir: AnyPath,
    weights: str = BEST,
    archive_path: AnyPath | None = None,
    include_in_archive: Sequence[str] | None = None,
) -> str:
    """AllenNLP's `archive_model`, for the folder of one of our runs."""
    run = Stored(Path(serialization_dir))
    path = Path(archive_path or run.folder)
    if path.is_dir():
        path /= "model.tar.gz"
    tensors = (run.own_tensors if run.manifest.slim else run.tensors)(run.folder / weights)
    extras = (extra for pattern in include_in_archive or () for extra in run.folder.glob(pattern))
    run.pack(path, tensors, tuple(extras))
    return str(path)
