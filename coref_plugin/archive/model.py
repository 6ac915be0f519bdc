"""The base of our models: it starts them from a source archive, and makes theirs stand alone."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from allennlp.common import Params
from allennlp.common.params import remove_keys_from_params
from allennlp.common.util import is_global_primary
from allennlp.data import Vocabulary
from allennlp.models import Model

from coref_plugin._util.files import AnyPath
from coref_plugin.archive import warm_start
from coref_plugin.archive.contents import (
    BEST,
    CONFIG,
    ENCODER,
    FROZEN,
    Stored,
    save_tensors,
)
from coref_plugin.archive.manifest import Manifest
from coref_plugin.archive.safety import (
    check_encoder_files,
    check_encoder_is_not_local,
    clean_encoder_files,
)
from coref_plugin.archive.unpacking import unpacked
from coref_plugin.errors import CorefError


class ArchivedModel(Model):
    """A model whose `encoder` is a `TransformerEncoder`. Its config takes three more keys.

    source_archive: an archive, a run's folder or a bundled model's name to continue from.
    source_parts: "model" (the default), "encoder" for the transformer, or "head" for the rest.
    slim: if true, tensors that equal the published encoder's are never written.
    """

    encoder: Any
    # The tensors that a run writes once, so that its checkpoints may leave them out.
    frozen_names: frozenset[str] = frozenset()

    def __init__(self, vocab: Vocabulary, **kwargs: Any) -> None:
        super().__init__(vocab, **kwargs)

    @classmethod
    def from_params(cls, params: Params, **extras: Any) -> "ArchivedModel":
        if "constructor_to_call" not in extras:  # the registry has yet to choose the class
            return super().from_params(params, **extras)
        source = params.pop("source_archive", None)
        parts = params.pop("source_parts", "model")
        slim = params.pop_bool("slim", False)
        if parts not in ("model", "encoder", "head"):
            raise CorefError(
                f"model.source_parts is {parts!r}: it must be 'model', 'encoder' or 'head'"
            )
        build = partial(super().from_params, params, **extras)
        run = Path(extras["serialization_dir"]) if extras.get("serialization_dir") else None

        if "restore" in extras:
            return _from_stored(build, params, *extras["restore"])
        if run and (run / BEST).exists() and any(run.glob("training_state_*.th")):
            with unpacked(run):  # --recover, which works with the source gone
                return _from_stored(build, params, Stored(run))
        if source is None or parts == "head":
            model_name = (params.params.get("encoder") or {}).get("model_name", "")
            model, inherited = build() if source is None else _with_head(build, source), None
            model.frozen_names = _frozen_names(model)
        else:
            with unpacked(source) as folder:
                stored = Stored(folder)
                model_name = _agree_on_encoder(params, stored)
                model = _from_stored(build, params, stored, parts=parts)
            inherited = stored.manifest.pretrained
        if run and (run / CONFIG).exists() and is_global_primary():
            _begin_run(model, run, slim, inherited, model_name)
        return model

    @classmethod
    def _load(
        cls,
        config: Params,
        serialization_dir: AnyPath,
        weights_file: AnyPath | None = None,
        cuda_device: int = -1,
    ) -> "ArchivedModel":
        stored = Stored(Path(serialization_dir))
        params = config["model"]
        remove_keys_from_params(params)
        vocab = Vocabulary.from_files(stored.folder / "vocabulary")
        model = Model.from_params(params, vocab=vocab, restore=(stored, weights_file))
        model.encoder.merge_adapters()
        return model.cuda(cuda_device) if cuda_device >= 0 else model


def _inherit_name(params: Params, stored: Stored) -> str:
    encoder = params.params.setdefault("encoder", {})
    if not encoder.get("model_name"):
        encoder["model_name"] = stored.manifest.encoder
    return encoder["model_name"]


def _agree_on_encoder(params: Params, source: Stored) -> str:
    if not (params.params.get("encoder") or {}).get("model_name"):
        check_encoder_is_not_local(source)
    ours, theirs = _inherit_name(params, source), source.manifest.encoder
    # A name may lack its publisher, and a folder may have moved. A slim source has fingerprints.
    if not source.manifest.slim and Path(ours).name != Path(theirs).name:
        raise CorefError(
            f"it was trained on '{theirs}', but model.encoder.model_name is '{ours}': "
            "make them agree, or leave the key out"
        )
    return ours


def _from_stored(
    build: Callable[[], ArchivedModel],
    params: Params,
    stored: Stored,
    weights: AnyPath | None = None,
    parts: str = "model",
) -> ArchivedModel:
    tensors = stored.tensors(weights)
    model_name = _inherit_name(params, stored)
    encoder = params.params["encoder"]
    encoder.pop("files", None)
    if stored.manifest.slim:
        try:
            model = build()
        except CorefError as error:
            if not isinstance(error.__cause__, OSError):
                raise
            raise CorefError(
                f"it is slim, and its encoder '{model_name}' could not be fetched: go online, or "
                f"name a folder that holds a copy.\n{error.__cause__}"
            ) from error
        warm_start.check_published_encoder(model, stored.manifest, model_name)
    else:
        check_encoder_files(stored.folder / ENCODER)
        encoder["files"] = str(stored.folder / ENCODER)
        model = build()
    warm_start.fill(model, tensors, stored.manifest, parts)
    model.frozen_names = _frozen_names(model)
    return model


def _with_head(build: Callable[[], ArchivedModel], source: AnyPath) -> ArchivedModel:
    """The config's own encoder, as published, under the rest of `source`."""
    with unpacked(source) as folder:
        stored, model = Stored(folder), build()
        warm_start.fill(model, stored.tensors(), stored.manifest, "head")
    return model


def _frozen_names(model: ArchivedModel) -> frozenset[str]:
    parameters = model.named_parameters(remove_duplicate=False)
    return frozenset(name for name, parameter in parameters if not parameter.requires_grad)


def _begin_run(
    model: ArchivedModel, run: Path, slim: bool, inherited: dict[str, str] | None, name: str
) -> None:
    """Writes all that training will not change. `inherited` is the source's `pretrained`."""
    frozen = {key: value for key, value in model.state_dict().items() if key in model.frozen_names}
    if inherited is None:
        published = (key for key in frozen if key.startswith(warm_start.TRANSFORMER))
        pretrained = {key: warm_start.fingerprint(frozen[key]) for key in published}
    else:  # a layer that the source tuned may be frozen here, but it is no longer the published one
        pretrained = {key: inherited[key] for key in frozen if key in inherited}
    if slim:
        frozen = {key: value for key, value in frozen.items() if key not in pretrained}
    else:
        model.encoder.save_files(run / ENCODER)
        clean_encoder_files(run / ENCODER)
    save_tensors(frozen, run / FROZEN)
    tokenizer = warm_start.tokenizer_fingerprint(model.encoder.tokenizer)
    Manifest(encoder=name, slim=slim, pretrained=pretrained, tokenizer=tokenizer).write(run)
