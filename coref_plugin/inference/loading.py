"""An archive as a model that is ready to predict. Nothing heavy is imported before it is called."""

import re
from typing import Any

from coref_plugin._util.files import AnyPath
from coref_plugin._util.garbage import not_collected
from coref_plugin._util.progress import quiet_libraries
from coref_plugin.archive.unpacking import locate
from coref_plugin.errors import CorefError

DEFAULT_MODEL = "english"
DEFAULT_RUNTIME = "auto"
RUNTIMES = ("auto", "torch", "int8", "bf16")


@not_collected()
def load_model(
    name_or_archive: AnyPath, runtime: str, device: str, encoder_folder: AnyPath | None
) -> Any:
    locate(name_or_archive)  # before the slow imports
    if runtime not in RUNTIMES:
        raise CorefError(f"there is no runtime {runtime!r}; choose {', '.join(RUNTIMES)}")
    if runtime == "int8" and device != "cpu":
        raise CorefError("the int8 runtime runs on the CPU only")
    gpu = cuda_device(device)

    from coref_plugin.archive import loading

    with quiet_libraries():
        if gpu < 0 and runtime in ("auto", "int8"):
            model = loading.load_for_int8(name_or_archive, encoder_folder)
        else:
            archive = loading.load(name_or_archive, encoder_folder=encoder_folder, cuda_device=gpu)
            model = archive.model
    if not hasattr(model, "resolve"):
        raise CorefError(f"{name_or_archive} holds no coreference model: use `allennlp predict`")
    if hasattr(model, "set_runtime"):
        model.set_runtime(runtime)
    elif runtime not in ("torch", "auto"):
        raise CorefError(f"a c2f model has no {runtime} runtime: use torch")
    return model


def cuda_device(device: str) -> int:
    """AllenNLP's number for a device: -1 is the CPU."""
    if device == "cpu":
        return -1
    if not (found := re.fullmatch(r"cuda(?::(\d+))?", str(device))):
        raise CorefError(f"there is no device {device!r}; choose cpu, cuda or cuda:N")
    import torch

    number, count = int(found[1] or 0), torch.cuda.device_count()
    if number >= count:
        raise CorefError(f"the device {device} was asked for, but torch finds {count} GPUs")
    return number
