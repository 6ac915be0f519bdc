"""Which descriptions a name can replace: "the company", but not "the company that made it"."""

from collections.abc import Sequence

from coref_plugin.document import CharSpan
from coref_plugin.text.english.words import before, ends_phrase, is_a, tokens

_LONGEST = 4  # words; a longer description says something that the name would not


def is_anaphoric(text: str, span: CharSpan, neighbours: Sequence[CharSpan]) -> bool:
    """Whether it only points back. `neighbours` are the entity's mentions before and after it."""
    first, *rest = tokens(text[span[0] : span[1]]) or [""]
    if first.lower() not in ("the", "this", "that", "these", "those"):
        return False
    if not 0 < len(rest) < _LONGEST or any(map(ends_phrase, rest)) or not rest[-1].islower():
        return False
    previous = before(text, span[0])[0]
    is_predicate = is_a(previous, "copula") or previous.endswith(("'s", "’s"))
    gaps = (text[min(span[1], end) : max(span[0], start)] for start, end in neighbours)
    return not is_predicate and all(gap.strip(" \t\r\n,(:—–-") for gap in gaps)  # an apposition
