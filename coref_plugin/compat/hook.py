"""Finds AllenNLP's modules as Python would, and runs the few that need it with their patches."""

import builtins
import traceback
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType
from typing import Any

from coref_plugin.compat.imports import STAND_INS
from coref_plugin.compat.patches import PATCHES
from coref_plugin.errors import CorefError

INSTALL_LINE = "pip install --no-deps allennlp==2.10.1 allennlp-models==2.10.1"


class MissingAllenNLP(CorefError, ModuleNotFoundError):
    """Printed without a traceback by the `coref` command, and an ImportError to all others."""


def find_spec(name: str, path: Sequence[str] | None) -> ModuleSpec | None:
    spec = PathFinder.find_spec(name, path)
    if spec is None and path is None:
        _explain_if_ours(name)
    if spec is not None and spec.origin and (name in STAND_INS or name in PATCHES):
        spec.loader = _PatchingLoader(name, spec.origin)
    return spec


def _explain_if_ours(name: str) -> None:
    """Other programs that look for AllenNLP get Python's usual answer."""
    callers = {frame.f_globals.get("__name__") for frame, _ in traceback.walk_stack(None)}
    if any(str(caller).startswith("coref_plugin.") for caller in callers - {__name__}):
        error = MissingAllenNLP(f"{name} is not installed. Install it with: {INSTALL_LINE}")
        error.name = name
        raise error


class _PatchingLoader(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        if self.name in STAND_INS:
            # Stand-ins stay out of `sys.modules`, where transformers would take one for the real
            # library. Only this module's own import statements see them.
            vars(module)["__builtins__"] = {**vars(builtins), "__import__": self._import}
        super().exec_module(module)
        for patch in PATCHES.get(self.name, ()):
            patch(module)

    def _import(self, name: str, *args: Any, **kwargs: Any) -> Any:
        stand_in = STAND_INS[self.name].get(name.partition(".")[0])
        if stand_in is None:
            return builtins.__import__(name, *args, **kwargs)
        from_list = args[2] if len(args) > 2 else None
        return stand_in(name if from_list else name.partition(".")[0])
