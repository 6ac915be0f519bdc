"""Characters that change how a text is stored or set, and not what it says."""

import re
import unicodedata
from collections.abc import Iterator

import regex

from coref_plugin.text.rewriting import BREAK, Edit, RewrittenText

_UNSPACED_SCRIPTS = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff"  # Thai, Lao, Burmese and Khmer
_REPLACEMENTS = {
    "\r\n?|[\x85\u2028]": "\n",
    "\u2029": BREAK,
    f"[\0\xa0\u2000-\u200a\u202f\u205f]|(?<=[{_UNSPACED_SCRIPTS}])\u200b": " ",
    "[\u2010\u2011]": "-",
    "\x1b\\[[\\d;]{0,20}m": "",  # a terminal's colours
    # A soft hyphen at the end of a line stays until the halves of its word are joined.
    "[\ufeff\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069]|\xad(?![ \t]*[\r\n])": "",
}
_SPECIAL = re.compile("|".join(f"({pattern})" for pattern in _REPLACEMENTS))
_LIGATURE = re.compile("[\ufb00-\ufb06]")
_DECOMPOSED = regex.compile(r"[\p{L}--[\ufb00-\ufb06]][\p{M}\u1160-\u11ff]{1,30}", regex.V1)


def normalised(text: str) -> str:
    rewritten = RewrittenText(text)
    rewritten.apply(edits(text))
    return rewritten.text


def edits(text: str) -> Iterator[Edit]:
    """Plain line ends and spaces, composed accents, no ligatures and nothing invisible."""
    if text.isascii() and not any(control in text for control in "\r\x1b\0"):
        return
    replacements = list(_REPLACEMENTS.values())
    for found in _SPECIAL.finditer(text):
        yield Edit(*found.span(), replacements[(found.lastindex or 1) - 1])
    for found in _LIGATURE.finditer(text):
        yield Edit(*found.span(), unicodedata.normalize("NFKC", found[0]))
    for letter in _DECOMPOSED.finditer(text):
        if (composed := unicodedata.normalize("NFC", letter[0])) != letter[0]:
            yield Edit(letter.start(), letter.end(), composed)
