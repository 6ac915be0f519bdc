"""Tells English pronouns, names and other noun phrases apart by their words alone.

No parser is involved, so a span has the same type whichever system found it.
"""

from collections.abc import Iterable
from itertools import accumulate

from coref_plugin.document import Document, Span

MENTION_TYPES = ("nominal", "pronominal", "proper")

_PRONOUNS = frozenset(
    """i me my mine myself we us our ours ourselves you your yours yourself yourselves
    he him his himself she her hers herself it its itself they them their theirs themselves
    thou thee thy thine thyself ye 'em this that these those""".split()
)
_AFTER_THE_HEAD = frozenset(
    """, ( -lrb- -- — ; : of in on at to for from with without by about under near
    who whom whose which that where when""".split()
)
_POSSESSIVE = frozenset({"'s", "’s"})


def mention_types(document: Document, spans: Iterable[Span]) -> dict[Span, str]:
    words = document.words
    # A capital proves little on the first word of a sentence or a quotation.
    opening = {0, *accumulate(map(len, document.sentences))}
    opening |= {index + 1 for index, word in enumerate(words) if word in {'"', "“", "``", "‘"}}
    lower_case = {word for word in words if word.islower()}

    def mention_type(first: int, last: int) -> str:
        head = _head(words, first, last)
        word = words[head]
        if first == last and word.lower() in _PRONOUNS and word not in {"US", "IT"}:
            return "pronominal"
        common = not word[:1].isupper() or (head in opening and word.lower() in lower_case)
        return "nominal" if common else "proper"

    return {span: mention_type(*span) for span in spans}


def _head(words: list[str], first: int, last: int) -> int:
    """The last word before any postmodifier, leaving aside punctuation and a possessive."""
    head = first
    for index in range(first + 1, last + 1):
        word = words[index].lower()
        if word in _AFTER_THE_HEAD:
            break
        if word not in _POSSESSIVE and any(map(str.isalnum, word)):
            head = index
    return head
