"""Importing packages for the names that they register."""

import pkgutil
import sys
from importlib import import_module

from coref_plugin.errors import CorefError


def import_own_packages(*names: str) -> None:
    """Unlike AllenNLP's importer, this does not put the working folder on the path."""
    for name in names:
        package = import_module(f"coref_plugin.{name}")
        for found in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            import_module(found.name)


def import_users_package(name: str) -> None:
    """It may lie in the working folder, as for `allennlp --include-package`."""
    sys.path.append(".")
    try:
        package = import_module(name)
        for found in pkgutil.walk_packages(getattr(package, "__path__", []), f"{name}."):
            import_module(found.name)
    except (ModuleNotFoundError, TypeError, ValueError) as error:
        raise CorefError(f"--include-package {name}: {error}") from None
    finally:
        sys.path.remove(".")
