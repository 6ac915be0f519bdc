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
