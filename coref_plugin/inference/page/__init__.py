"""Clusters as HTML: one self-contained page, or a fragment for a notebook."""

from base64 import b64encode
from collections.abc import Iterable, Iterator
from functools import cache
from hashlib import sha256
from importlib.resources import files

from jinja2 import Environment, Template

from coref_plugin.inference.page.view import View


def _asset(name: str) -> str:
    return files(__package__).joinpath(name).read_text("utf-8")


@cache
def _template() -> Template:
    script = _asset("page.js")
    environment = Environment(autoescape=True, trim_blocks=True, keep_trailing_newline=True)
    assets = {
        "style": _asset("page.css"),
        "script": script,
        "script_hash": b64encode(sha256(script.encode()).digest()).decode(),
    }
    return environment.from_string(_asset("page.html"), assets)


def render(views: Iterable[View], *, whole_page: bool = True) -> Iterator[str]:
    """The HTML in pieces, holding one document at a time."""
    return _template().generate(views=views, whole_page=whole_page)
