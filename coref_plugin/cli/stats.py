"""Count documents, words, mentions and clusters, and what a maximum span width would miss."""

import argparse
import json
from collections import Counter
from collections.abc import Iterable
from typing import Any

from coref_plugin.cli.inputs import add_input_options, read_input
from coref_plugin.document import Document
from coref_plugin.errors import CorefError

COUNTS = ("documents", "sentences", "tokens", "mentions", "clusters", "singletons")
# The maximum span widths that Xia and Van Durme (2021) use.
WIDTHS = [10, 15, 20, 30]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("path", metavar="PATH", help="a file or folder; PATH#dev takes one split")
    add_input_options(parser)
    parser.add_argument(
        "--max-span-width",
        type=int,
        action="append",
        metavar="N",
        help="the share of mentions of over N words; may be repeated (default: 10, 15, 20, 30)",
    )
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def run(args: argparse.Namespace) -> int:
    widths = args.max_span_width or WIDTHS
    if min(widths) < 1:
        raise CorefError("--max-span-width must be at least 1")
    stats = _count(read_input(args.path, args), widths)
    if args.json:
        print(json.dumps(stats))
        return 0
    rows = {key.replace("_", " "): f"{n:,}" for key, n in stats.items() if key != "missed_by_width"}
    rows |= {
        f"missed by width {n}": f"{share:.2%}" for n, share in stats["missed_by_width"].items()
    }
    for name, value in rows.items():
        print(f"{name:<20}{value:>12}")
    return 0


def _count(documents: Iterable[Document], widths: list[int]) -> dict[str, Any]:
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
