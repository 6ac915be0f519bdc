"""Decoded JSON checked by pydantic, with the first fault as one plain sentence."""

import reprlib
from difflib import get_close_matches
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, Strict, ValidationError

from coref_plugin.errors import CorefError
from coref_plugin.limits import check_unicode

Schema = TypeVar("Schema", bound=BaseModel)


def _whole(value: Any) -> Any:
    """Data frames write whole numbers as 2.0."""
    return int(value) if type(value) is float and value.is_integer() else value


def _identifier(value: Any) -> Any:
    return str(whole) if type(whole := _whole(value)) is int else value


def _words(words: list[str]) -> list[str]:
    check_unicode("".join(words))
    return words


Whole = Annotated[int, Strict(), BeforeValidator(_whole)]
Text = Annotated[str, Strict(), AfterValidator(check_unicode)]
Identifier = Annotated[Text, BeforeValidator(_identifier)]
Words = Annotated[list[Annotated[str, Strict()]], AfterValidator(_words)]


def validated(schema: type[Schema], value: Any) -> Schema:
    """A field's `description` says what it must be, where pydantic's own words would not do."""
    try:
        return schema.model_validate(value)
    except ValidationError as error:
        fault = error.errors()[0]
    place, found = fault["loc"], reprlib.repr(fault["input"])
    if not place:
        raise CorefError(f"expected a JSON object; found {found}")
    key = ".".join(map(str, place))
    if fault["type"] == "extra_forbidden":
        choices = get_close_matches(key, schema.model_fields, 1) or schema.model_fields
        raise CorefError(f'unknown key "{key}"; use {", ".join(choices)}')
    if fault["type"] == "missing" and isinstance(place[-1], str):
        raise CorefError(f'"{key}" is missing')
    if (field := schema.model_fields.get(str(place[0]))) and field.description:
        raise CorefError(f'"{place[0]}" must be {field.description}; found {found}')
    cause = "must be an object" if fault["type"] == "model_type" else fault["msg"]
    raise CorefError(f'"{key}" {cause.replace("Input should", "must")}; found {found}')
