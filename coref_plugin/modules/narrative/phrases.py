"""The words by which a text knows an entity again: a proper name, or a short description."""

from collections.abc import Container, Sequence
from typing import Literal, NamedTuple

from coref_plugin.document import Span
from coref_plugin.modules.string_match import is_name
from coref_plugin.text.english.person_names import without_ending
from coref_plugin.text.english.words import is_a, is_listed

_LONGEST_NAME, _LONGEST_DESCRIPTION = 8, 2  # words


class Phrase(NamedTuple):
    words: tuple[str, ...]
    """Without "the", an "Inc." or a possessive ending."""
    kind: Literal["proper", "definite", "bare"]


def phrase_of(words: Sequence[str], span: Span, lower_case: Container[str]) -> Phrase | None:
    """`lower_case` has the text's words without a capital: "Water" may only open a sentence."""
    first, last = without_ending(words, span)
    is_definite = first < last and words[first].lower() == "the"
    if first + is_definite < last and is_listed(words[last], "company_suffixes"):
        last -= 1 + (words[last - 1] == ",")
    own = tuple(words[first + is_definite : last + 1])
    if not 0 < len(own) <= _LONGEST_NAME:
        return None
    if is_a(own[-1], "pronoun") and own[-1] not in ("US", "WHO"):
        return None
    if own[-1].islower():
        is_short = len(own) <= _LONGEST_DESCRIPTION
        return Phrase(own, "definite" if is_definite else "bare") if is_short else None
    if not (own[0][:1].isupper() and own[-1][:1].isupper()) or is_a(own[0], "determiner"):
        return None
    if first == last:
        is_label = len(own[0]) == 1 or "".join(words[last + 1 : last + 2]) == ":"  # as "Fax" is
        if is_label or (not is_name(words, first, first) and own[0].lower() in lower_case):
            return None
    return Phrase(own, "proper")
