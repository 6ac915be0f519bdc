"""Integer kernels for CPUs that have AVX2 but not VNNI, where ONNX Runtime's own are slow.

`native` has no `__init__.py`, or AllenNLP would try to import the library in it as a module.
"""

import ctypes
from functools import cache
from importlib.util import find_spec


def library() -> str | None:
    """The compiled file, if it was built and this CPU can run it."""
    spec = find_spec(f"{__name__}.native.kernels")
    return spec.origin if spec and ctypes.CDLL(spec.origin).can_run() else None


@cache
def is_chosen() -> bool:
    return bool(file := library()) and not ctypes.CDLL(file).has_better()
