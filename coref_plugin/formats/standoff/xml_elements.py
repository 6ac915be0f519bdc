"""XML elements with their lines. No DTD is loaded, and no entity is resolved."""

import codecs
from dataclasses import dataclass, field
from typing import NoReturn
from xml.parsers import expat

from coref_plugin import limits
from coref_plugin.formats.source import Source


@dataclass(slots=True)
class Element:
    line: int
    attributes: dict[str, str]
    pieces: list[str] = field(default_factory=list)

    @property
    def text(self) -> str:
        return "".join(self.pieces).strip()


def elements(source: Source, name: str) -> list[Element]:
    """The file's elements of that name, in whatever namespace."""
    data, skipped = _content(source)
    parser = expat.ParserCreate(namespace_separator=" ")
    found: list[Element] = []
    stack: list[Element] = []

    def start(tag: str, attributes: dict[str, str]) -> None:
        stack.append(Element(parser.CurrentLineNumber + skipped, attributes))
        if len(stack) > limits.NESTING:
            raise source.error(
                stack[-1].line, f"over the limit of {limits.NESTING:,} nested elements"
            )
        if tag.rpartition(" ")[2] == name:
            found.append(stack[-1])

    def refuse(entity: str, *_: object) -> NoReturn:
        cause = f"the XML entity {entity!r} is not resolved, for safety; write its text out"
        raise source.error(parser.CurrentLineNumber + skipped, cause)

    parser.StartElementHandler = start
    parser.EndElementHandler = lambda _: stack.pop()
    parser.CharacterDataHandler = lambda text: stack[-1].pieces.append(text)
    parser.EntityDeclHandler = parser.SkippedEntityHandler = refuse
    try:
        parser.Parse(data, True)
    except (expat.ExpatError, LookupError, ValueError):
        cause = (
            f"not valid XML: {expat.ErrorString(parser.ErrorCode)}. If the file is not in the "
            "encoding that it declares, name the right one with --encoding"
        )
        raise source.error(parser.ErrorLineNumber + skipped, cause) from None
    return found


def _content(source: Source) -> tuple[bytes | str, int]:
    """The file from its first tag on, and the number of lines before that."""
    if source.encoding != "utf-8":
        text = source.text()
        return text.lstrip(), text.count("\n", 0, len(text) - len(text.lstrip()))
    # With no encoding named, the file's own declaration holds.
    data = source.bytes().removeprefix(codecs.BOM_UTF8)
    if len(data) > limits.CHARACTERS:
        raise source.error(1, f"the file is over the limit of {limits.CHARACTERS:,} bytes")
    return data.lstrip(), data.count(b"\n", 0, len(data) - len(data.lstrip()))
