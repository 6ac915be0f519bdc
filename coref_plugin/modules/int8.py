"""The encoder in 8-bit integers, for prediction on a CPU."""

from typing import Any


class Int8Runtime:
    def __init__(self, encoder: Any) -> None:
        raise NotImplementedError
