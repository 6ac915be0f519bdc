"""Finds, on a CPU, the mixing of devices that would fail on a GPU.

Tensors that exist already, such as a model's weights, stand for those on the GPU. A tensor that is
made with no `device`, or is sent to "cpu", is on the host, and so is all that is made from it.
"""

import torch
from torch import Tensor
from torch.overrides import TorchFunctionMode
from torch.utils._pytree import tree_leaves

GPU, HOST = torch.device("cpu", 0), torch.device("cpu")
_TAKE_HOST_INDICES = {"__getitem__", "__setitem__"}
_CROSS = {"copy_", "_pack_padded_sequence", "_pad_packed_sequence", "lstm"}


class PretendGpu(TorchFunctionMode):
    def __torch_function__(self, function, _types, args=(), kwargs=None):
        kwargs, name = kwargs or {}, function.__name__
        if function == Tensor.device.__get__:
            return HOST if _on_host(args[0]) else GPU
        leaves = tree_leaves((args, kwargs))
        tensors = [leaf for leaf in leaves if isinstance(leaf, Tensor)]
        if name in _TAKE_HOST_INDICES and not _on_host(args[0]):
            tensors = [args[0], *(value for value in args[2:] if isinstance(value, Tensor))]
        if name == "numpy" and not _on_host(args[0]):
            raise RuntimeError("numpy() of a tensor on the GPU")
        # A host tensor with no dimensions counts as a number.
        places = {_on_host(tensor) for tensor in tensors if tensor.dim() or not _on_host(tensor)}
        if len(places) > 1 and name not in _CROSS | {"to"}:
            raise RuntimeError(f"{name} was given tensors on both the host and the GPU")
        result = function(*args, **kwargs)
        host = _result_on_host(name, args, kwargs, places)
        if name in ("to", "cpu") and result is args[0] and _on_host(result) != host:
            result = result.clone()
        for tensor in tree_leaves(result):
            if isinstance(tensor, Tensor) and not any(tensor is given for given in tensors):
                tensor.on_host = host
        return result


def _result_on_host(name, args, kwargs, places):
    targets = [kwargs.get("device"), *(args[1:] if name == "to" else ())]
    for target in targets:
        if isinstance(target, Tensor):
            return _on_host(target)
        if isinstance(target, str | torch.device):
            return torch.device(target) != GPU
    return name == "cpu" or False not in places


def _on_host(tensor):
    return getattr(tensor, "on_host", False)


def from_numpy(array, stock=torch.from_numpy):
    """To patch in, as no mode sees `torch.from_numpy`."""
    tensor = stock(array)
    tensor.on_host = True
    return tensor
