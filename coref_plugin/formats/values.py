"""Checks on the shape of decoded JSON."""

import reprlib
from typing import Any

from coref_plugin.errors import CorefError
from coref_plugin.formats.tokenise import check_unicode


def unexpected(value: Any, key: str, expected: str) -> CorefError:
    return CorefError(f'"{key}" must be {expected}; found {reprlib.repr(value)}')


def string(value: Any, key: str) -> str:
    if not isinstance(value, str):
        raise unexpected(value, key, "a string")
    check_unicode(value)
    return value


def is_whole(value: Any) -> bool:
    """Data frames write whole numbers as 2.0."""
    return type(value) is int or (type(value) is float and value.is_integer())


def identifier(value: Any, key: str) -> str:
    return str(int(value)) if is_whole(value) else string(value, key)


def mapping(value: Any, key: str) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise unexpected(value, key, "an object")
    return value


def sequence(value: Any, key: str, expected: str) -> list[Any]:
    if not isinstance(value, list | tuple):
        raise unexpected(value, key, expected)
    return list(value)


def strings(value: Any, key: str, expected: str) -> list[str]:
    items = sequence(value, key, expected)
    try:
        check_unicode("".join(items))
    except TypeError:
        raise unexpected(value, key, expected) from None
    return items


def sentences(value: Any) -> list[list[str]]:
    expected = "a list of lists of words"
    return [strings(item, "sentences", expected) for item in sequence(value, "sentences", expected)]


def clusters(value: Any, key: str, *fields: str) -> list[list[Any]]:
    """Clusters whose mentions are tuples of one whole number for each of `fields`."""
    expected = f"a list of clusters, each a list of [{', '.join(fields)}]"
    found = []
    for cluster in sequence(value, key, expected):
        spans = [sequence(span, key, expected) for span in sequence(cluster, key, expected)]
        if not all(len(span) == len(fields) and all(map(is_whole, span)) for span in spans):
            raise unexpected(cluster, key, expected)
        found.append([tuple(map(int, span)) for span in spans])
    return found
