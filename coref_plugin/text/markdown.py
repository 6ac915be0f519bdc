"""Markdown's blocks: each ends a sentence, and its markers and all code are left out.

Nothing says whether a string is Markdown, so every text is parsed as such. What plain text has
by chance, such as an indented paragraph, is first hidden from the parser in a copy of equal length.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token

from coref_plugin.document import CharSpan
from coref_plugin.text import markdown_inline
from coref_plugin.text.rewriting import BREAK, Edit


def _parser(*disabled: str) -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"inline_definitions": True}).enable("table")
    return parser.disable(["inline", "text_join", "html_block", *disabled])


_PARSER, _PARSER_FOR_INDENTED_PROSE = _parser(), _parser("code")

_NOT_PROSE = re.compile(
    r"\A---\n(?:[\w-]+:.*\n)(?:(?:[\w-]+:|[ #-] ).*\n|\n)*---$"  # front matter
    r"|^ *<(pre|script|style)\b(?:(?!<\1\b)[\s\S])*?</\1>"
    r"|^ *<!--(?:(?!<!--)[\s\S])*?-->",
    re.MULTILINE,
)
# Group 1 of each pattern is overwritten with the character beside it.
_MASKS = [
    (re.compile(pattern, re.MULTILINE), character)
    for pattern, character in (
        (r"^[ \t]*([•◦▪▫●○■‣⁃∙·\uf0b7\uf0a7])[ \t]", "-"),  # the bullets of word processors
        (r"^ *\[[^\]\n]+\](:)(?!\s*<?(?:\w+:/|mailto:|[#/.]|[\w/-]+\.\w))", ";"),  # "[Ana]: Hi"
        (r"\\(\|)", "/"),  # the parser would unescape it before it says where a cell is
        (r"(?<=[A-Za-z\d])(\*|\*+(?=\d))(?=[A-Za-z\d])", "x"),  # "2*3", "d*mn"
        (r"^ *\d{3,}([.)])", ","),  # "1984. It was cold."
        (r"^ *(~{5,}|~{3,}(?= .* ))", "_"),  # dividers, which would open a code block
        (r"\n\n *(~{3,})(?= *\n\n)", "_"),
        (r"^[^`\n]+:( )```\w*$", "\n"),  # code that opens on a speaker's line
    )
]
_FENCE = re.compile(r"^[ >]*(```+)([^`\n]*)$", re.MULTILINE)
_ITEM = re.compile(r"[ \t>]*(?:([-+*])|\d+([.)]))[ \t]")
_SURELY_MARKDOWN = re.compile(r"^(#{1,6} \S|```)", re.MULTILINE)
_CODE = re.compile(r"\w[(\[]|\s[-+:=]?=\s|[{}]|\w_\w|</|^\s*(\$ |>>> |import \w|return\b)|\s--\w")
_SENTENCE_END = re.compile(r"[^\W\d_]{2}[.!?][\"”’']?\s*\Z")
_LETTER = re.compile(r"[^\W\d_]")


def edits(text: str) -> Iterator[Edit]:
    """`text` has no line end but "\\n"."""
    left_out = [found.span() for found in _NOT_PROSE.finditer(text)]
    masked = _masked(_blanked(text, left_out))
    starts = [0, *(found.end() for found in re.finditer("\n", masked)), len(text) + 1]
    tokens, references, code = _parse(masked, starts)
    left_out += code
    masked = _blanked(masked, code)
    yield from (Edit(start, end, BREAK) for start, end in left_out)

    done = 0
    for token in tokens:
        if token.type == "inline" and (lines := _lines(token, masked, starts, done)):
            yield from _between_blocks(masked, done, lines[0][0])
            markers = [(end, start) for (_, end), (start, _) in pairwise(lines)]
            markers = [(start, end) for start, end in markers if masked[start:end].strip()]
            yield from (Edit(start, end, "\n") for start, end in markers)
            first, done = lines[0][0], lines[-1][1]
            content = _blanked(masked[first:done], [(a - first, b - first) for a, b in markers])
            for start, end, replacement in markdown_inline.edits(content, references):
                yield Edit(first + start, first + end, replacement)
    yield from _between_blocks(masked, done, len(text))


def _parse(masked: str, starts: list[int]) -> tuple[list[Token], dict[str, Any], list[CharSpan]]:
    """The blocks, the targets of links, and the slices that are code or give such a target."""

    def slices(tokens: Iterable[Token]) -> list[CharSpan]:
        return [(starts[t.map[0]], starts[t.map[1]] - 1) for t in tokens if t.map]

    environment: dict[str, Any] = {}
    tokens = _PARSER.parse(masked, environment)
    indented = [token for token in tokens if token.type == "code_block"]
    is_markdown = bool(indented and _SURELY_MARKDOWN.search(masked))
    code = slices(token for token in indented if _is_code(token.content, is_markdown))
    if len(code) < len(indented):
        tokens = _PARSER_FOR_INDENTED_PROSE.parse(_blanked(masked, code), environment)
    code += slices(token for token in tokens if token.type in ("fence", "definition"))
    return tokens, environment.get("references", {}), sorted(code)


def _is_code(block: str, is_markdown: bool) -> bool:
    lines = [line for line in block.splitlines() if line.strip()]
    signs = sum(bool(_CODE.search(line)) and not _SENTENCE_END.search(line) for line in lines)
    if is_markdown and not signs:  # a command, say, and not the first line of a paragraph
        return not block.lstrip()[:1].isupper() and not _SENTENCE_END.search(block)
    return is_markdown or 2 * signs >= len(lines)


def _lines(token: Token, masked: str, starts: list[int], done: int) -> list[CharSpan]:
    """Where each line of a block's content lies. The parser gives line numbers alone."""
    lines = []
    for number, line in enumerate(token.content.split("\n"), token.map[0] if token.map else 0):
        if line := line.strip():
            start = masked.find(line, max(done, starts[number]), starts[number + 1])
            if start >= 0:
                lines.append((start, start + len(line)))
    return lines


def _between_blocks(masked: str, start: int, end: int) -> Iterator[Edit]:
    gap = masked[start:end]
    if _LETTER.search(gap):  # words that the parser passed over, as in a row with too many cells
        yield from (Edit(start, start, BREAK), Edit(end, end, BREAK))
    elif gap.strip() or (0 < start and end < len(masked) and gap.count("\n") < 2):
        yield Edit(start, end, BREAK)


def _masked(text: str) -> str:
    text = text.replace("\0", "\ufffd")  # as the parser does
    for pattern, character in _MASKS:
        text = _overwritten(text, [found.span(1) for found in pattern.finditer(text)], character)
    fences = list(_FENCE.finditer(text))
    if len(fences) % 2 and not fences[-1][2].strip().islower():  # it would swallow all the rest
        text = _overwritten(text, [fences[-1].span(1)], "_")
    return _overwritten(text, _wrapped_markers(text), ",")


def _wrapped_markers(text: str) -> Iterator[CharSpan]:
    """A dash or a number that wrapping has moved to the start of a line opens no list."""
    lines = text.split("\n")
    position, in_list = 0, False
    for above, line, below in zip(["", *lines], lines, [*lines[1:], ""]):
        if item := _ITEM.match(line):
            runs_on = len(above.split()) > 3 and (above[-1].isalnum() or above[-1] == ",")
            if runs_on and not (in_list or above.startswith("#") or _ITEM.match(below)):
                yield position + item.end() - 2, position + item.end() - 1
            else:
                in_list = True
        in_list &= bool(line.strip())
        position += len(line) + 1


def _blanked(text: str, spans: Iterable[CharSpan]) -> str:
    return _overwritten(text, spans, " ")


def _overwritten(text: str, spans: Iterable[CharSpan], character: str) -> str:
    """Line ends stay, and so does the length. `spans` are in order."""
    pieces, done = [], 0
    for start, end in spans:
        pieces += [text[done:start], re.sub(".", character, text[start:end])]
        done = end
    return "".join(pieces) + text[done:]
