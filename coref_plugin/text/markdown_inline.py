"""Markdown within a block: emphasis, links, images, code spans, escapes and HTML tags.

markdown-it-py gives no offsets for these, so its rules are wrapped to say what they consumed.
"""

import re
import string
from collections.abc import Callable, Iterator
from typing import Any

from markdown_it import MarkdownIt, rules_inline
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from coref_plugin.text.rewriting import BREAK, Edit

_MARKUP = re.compile(r"[*_~`\[<&\\]")
_EXTENSIONS = re.compile(r"\A\[[ xX]\] |\[\^\w+\];?")  # a task's box, and a footnote's mark
_TAG = re.compile(r"</?(\w+)[\s/>]")
# Anything else in angle brackets is text, as in "<laughs>".
_TAGS = {
    **dict.fromkeys("a abbr b code del em font i img ins kbd mark s small span".split(), ""),
    **dict.fromkeys("strong sub sup u".split(), ""),
    **dict.fromkeys("blockquote center details div h1 h2 h3 h4 h5 h6 hr li ol p".split(), BREAK),
    **dict.fromkeys("summary table tbody td th thead tr ul".split(), BREAK),
    "br": "\n",
}

_Rule = Callable[[StateInline, bool], bool]
_Markup = Callable[[StateInline, int], Iterator[Edit]]
"""The edits for what a rule has just read, from the given position up to `state.pos`."""


def edits(content: str, references: dict[str, Any]) -> Iterator[Edit]:
    if not _MARKUP.search(content):
        return
    tokens: list[Token] = []
    found: dict[str, Any] = {
        "references": references,
        "tokens": tokens,
        "edits": [],
        "delimiters": [],
    }
    _PARSER.inline.parse(content, _PARSER, found, tokens)
    yield from found["edits"]
    # The parser empties the token of a delimiter once it has found the other of the pair.
    yield from (edit for token, edit in found["delimiters"] if not token.content)
    yield from (Edit(*mark.span()) for mark in _EXTENSIONS.finditer(content))


def _delimiters(state: StateInline, start: int) -> Iterator[Edit]:
    end = state.pos
    for token in reversed(state.tokens):
        if end <= start:
            break
        state.env["delimiters"].append((token, Edit(end - len(token.content), end)))
        end -= len(token.content)
    return iter(())


def _link(state: StateInline, start: int) -> Iterator[Edit]:
    yield Edit(start, start + 1)
    yield Edit(state.md.helpers.parseLinkLabel(state, start, True), state.pos)


def _image(state: StateInline, start: int) -> Iterator[Edit]:
    yield Edit(start, state.pos)


def _code(state: StateInline, start: int) -> Iterator[Edit]:
    span = state.src[start : state.pos]
    code = span.strip("`")
    ticks = (len(span) - len(code)) // 2
    # Typists also use the character in `one' and ``two'', and in "don`t".
    is_quotation = (code[-1:].isspace() or code.endswith("(")) and not code[0].isspace()
    is_quotation |= ticks == 2 and "''" in code
    if code and not is_quotation and not state.src[start - 1 : start].isalpha():
        yield from (Edit(start, start + ticks), Edit(state.pos - ticks, state.pos))


def _escape(state: StateInline, start: int) -> Iterator[Edit]:
    if state.src[start + 1] in string.punctuation + "\n":
        yield Edit(start, start + 1)


def _entity(state: StateInline, start: int) -> Iterator[Edit]:
    yield Edit(start, state.pos, state.tokens[-1].content)


def _html(state: StateInline, start: int) -> Iterator[Edit]:
    tag = _TAG.match(state.src, start)
    if tag and tag[1].lower() in _TAGS:
        yield Edit(start, state.pos, _TAGS[tag[1].lower()])
    elif state.src.startswith("<!--", start):
        yield Edit(start, state.pos)


def _recording(rule: _Rule, markup: _Markup) -> _Rule:
    def recorded(state: StateInline, silent: bool) -> bool:
        start = state.pos
        matched = rule(state, silent)
        # An image's description is parsed apart, with offsets of its own.
        if matched and not silent and state.tokens is state.env["tokens"]:
            state.env["edits"] += markup(state, start)
        return matched

    return recorded


def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark").enable("strikethrough")
    parser.disable(["autolink", "fragments_join"])
    rules: list[tuple[str, _Rule, _Markup]] = [
        ("emphasis", rules_inline.emphasis.tokenize, _delimiters),
        ("strikethrough", rules_inline.strikethrough.tokenize, _delimiters),
        ("link", rules_inline.link, _link),
        ("image", rules_inline.image, _image),
        ("backticks", rules_inline.backtick, _code),
        ("escape", rules_inline.escape, _escape),
        ("entity", rules_inline.entity, _entity),
        ("html_inline", rules_inline.html_inline, _html),
    ]
    for name, rule, markup in rules:
        parser.inline.ruler.at(name, _recording(rule, markup))
    return parser


_PARSER = _parser()
