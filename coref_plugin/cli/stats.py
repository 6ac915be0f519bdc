"""Count documents, words, mentions and clusters, and what a maximum span width would miss."""

import argparse
import json

from coref_plugin import formats
from coref_plugin.cli.inputs import add_input_options, input_options
from coref_plugin.formats.statistics import statistics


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
    stats = statistics(
        formats.read(args.path, predicted=True, **input_options(args)), args.max_span_width
    )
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
