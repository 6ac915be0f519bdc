"""Arrow's values as JSON and CSV can hold them."""

import base64
import math
from typing import Any

import pyarrow as pa


def plain_values(column: pa.Array) -> list[Any]:
    if pa.types.is_duration(column.type):
        column = column.cast(pa.int64())
    elif pa.types.is_temporal(column.type):  # Python's own times have no nanoseconds.
        column = column.cast(pa.string())
    return [_plain(value) for value in column.to_pylist()]


def _plain(value: Any) -> Any:
    match value:
        case float():
            return None if math.isnan(value) else value
        case None | str() | int():
            return value
        case bytes():
            return base64.b64encode(value).decode()
        case dict():
            return {key: _plain(item) for key, item in value.items()}
        case list() | tuple():
            return [_plain(item) for item in value]
    return str(value)
