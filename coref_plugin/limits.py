"""Limits on input. Each is far above the largest value in any corpus that we read."""

import re

from coref_plugin.document import Document
from coref_plugin.errors import CorefError

CHARACTERS = 100_000_000
"""In one line, or in a file that has to be read whole (text, JSON, XML)."""

WORDS = 2_000_000
"""In one document."""

TOO_MANY_WORDS = f"the document is over the limit of {WORDS:,} words"

NESTING = 1_000
"""Mentions that are open at one word, and XML elements that are open at once."""

_SURROGATE = re.compile("[\ud800-\udfff]")


def check_words(document: Document) -> None:
    if sum(map(len, document.sentences)) > WORDS:
        raise CorefError(TOO_MANY_WORDS)


def check_unicode(text: str) -> str:
    """JSON and Python can spell half a character, which no tokeniser takes and no file holds."""
    if found := _SURROGATE.search(text):
        raise CorefError(
            f"the text holds half of a surrogate pair, {found[0]!a}. "
            "If it is from a file that is not UTF-8, name the encoding with --encoding"
        )
    return text
