"""Mends to AllenNLP's modules, each made as its module is imported."""

from collections.abc import Callable
from typing import Any

PATCHES: dict[str, list[Callable[[Any], None]]] = {}
