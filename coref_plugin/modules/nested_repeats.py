"""One mention found twice, with other bounds: "Weston" within "Mr. Weston", in one entity."""

from collections import defaultdict
from collections.abc import Sequence

from coref_plugin.document import Span
from coref_plugin.text.english.words import is_a


def repeats(
    words: Sequence[str], spans: Sequence[Span], entities: Sequence[int], scores: Sequence[float]
) -> set[int]:
    """The rows that share an entity and an end with a better one. A pronoun may: "Ann herself"."""
    taken: defaultdict[int, list[Span]] = defaultdict(list)
    found = set()
    for row in sorted(range(len(spans)), key=lambda row: -scores[row]):
        first, last = spans[row]
        if first == last and is_a(words[first], "replaceable", "participant", "other_personal"):
            continue
        if any(first == a or last == b for a, b in taken[entities[row]]):
            found.add(row)
        else:
            taken[entities[row]].append((first, last))
    return found


def without_asides(
    words: Sequence[str], spans: Sequence[Span], scores: Sequence[float]
) -> list[int]:
    """The rows that stay, if of "Ann" and "Ann, a vet" only the better does.

    Linked side by side, the two would start two entities, and share out the later mentions.
    """
    taken: defaultdict[int, list[int]] = defaultdict(list)
    kept = []
    for row in sorted(range(len(spans)), key=lambda row: -scores[row]):
        first, last = spans[row]
        extras = (words[min(last, end) + 1 : max(last, end) + 1] for end in taken[first])
        if not any(map(_is_aside, extras)):
            taken[first].append(last)
            kept.append(row)
    return sorted(kept)


def _is_aside(words: Sequence[str]) -> bool:
    return words[0] in (",", "(", "-LRB-") and {"and", "or", "&"}.isdisjoint(words)
