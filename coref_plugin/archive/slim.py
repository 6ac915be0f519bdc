"""Slim archives: the trained tensors alone, so that many models share one frozen encoder."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from torch import Tensor

from coref_plugin._util.files import AnyPath, same_file, write_json
from coref_plugin.archive.contents import CONFIG, HISTORY, Stored
from coref_plugin.archive.unpacking import locate, unpacked
from coref_plugin.errors import CorefError, OverwriteError


def slim(
    archive: AnyPath,
    output: AnyPath,
    *,
    half: bool = False,
    encoder: str | None = None,
    average_with: AnyPath | None = None,
) -> None:
    """Writes a slim copy of `archive`, fit to publish: it names no data or source path.

    `half` stores 16-bit floats. `encoder` replaces the name by which the encoder is fetched.
    `average_with` is an earlier stage of the model: each trained tensor is the mean of the two.
    """
    output = Path(output)
    if output.is_dir() or not output.parent.is_dir():
        raise CorefError(f"{output}: the output must be a file in a folder that exists")
    if any(same_file(locate(each), output) for each in (archive, average_with) if each):
        raise OverwriteError(output)
    with unpacked(archive) as folder, TemporaryDirectory() as scratch:
        stored = Stored(folder)
        tensors = _averaged(stored, average_with) if average_with else stored.own_tensors()
        for name, tensor in tensors.items():
            if half and tensor.is_floating_point():
                tensors[name] = tensor.half()
                if not tensors[name].isfinite().all():
                    raise CorefError(f"{name} does not fit in 16-bit floats")

        config = {key: v for key, v in stored.config.items() if not key.endswith("_data_path")}
        for key in ("source_archive", "source_parts", "slim"):
            config["model"].pop(key, None)
        changes = {"slim": True, "encoder": encoder or stored.manifest.encoder}
        manifest = stored.manifest.model_copy(update=changes)
        config["model"].setdefault("encoder", {})["model_name"] = manifest.encoder
        write_json(Path(scratch, CONFIG), config)
        manifest.write(Path(scratch))
        shutil.copytree(folder / "vocabulary", Path(scratch, "vocabulary"))
        for name in "meta.json", HISTORY:
            if (folder / name).exists():
                shutil.copy(folder / name, scratch)
        Stored(Path(scratch)).pack(output, tensors)


def _averaged(stored: Stored, other: AnyPath) -> dict[str, Tensor]:
    with unpacked(other) as folder:
        earlier = Stored(folder)
        ours, theirs = stored.own_tensors(), earlier.own_tensors()
    shapes = [{name: tensor.shape for name, tensor in each.items()} for each in (ours, theirs)]
    if shapes[0] != shapes[1] or stored.manifest.pretrained != earlier.manifest.pretrained:
        raise CorefError(f"{other} cannot be averaged in: it has another network or encoder")
    return {
        name: (tensor.float() + theirs[name].float()) / 2 if tensor.is_floating_point() else tensor
        for name, tensor in ours.items()
    }
