"""The sizes of a corpus, and what a maximum span width would miss of it."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from coref_plugin.document import Document
from coref_plugin.errors import CorefError

COUNTS = ("documents", "sentences", "tokens", "mentions", "clusters", "singletons")
# The maximum span widths that Xia and Van Durme (2021) use.
WIDTHS = [10, 15, 20, 30]


def statistics(documents: Iterable[Document], widths: list[int] | None = None) -> dict[str, Any]:
    """What `coref stats --json` prints."""
    widths = widths or WIDTHS
    if min(widths) < 1:
        raise CorefError("--max-span-width must be at least 1")
    counts = Counter(dict.fromkeys(COUNTS, 0))
    by_width: Counter[int] = Counter()
    longest = 0
    for document in documents:
        tokens = sum(map(len, document.sentences))
        sizes = [len(cluster) for cluster in document.clusters]
        found = 1, len(document.sentences), tokens, sum(sizes), len(sizes), sizes.count(1)
        counts.update(dict(zip(COUNTS, found)))
        by_width.update(
            last - first + 1 for cluster in document.clusters for first, last in cluster
        )
        longest = max(longest, tokens)
    missed = {
        str(limit): sum(n for width, n in by_width.items() if width > limit)
        / (by_width.total() or 1)
        for limit in widths
    }
    widest = max(by_width, default=0)
    return {
        **counts,
        "longest_document": longest,
        "widest_mention": widest,
        "missed_by_width": missed,
    }
