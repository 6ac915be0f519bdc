"""Convert between the formats of corpora, annotation tools and other resolvers."""

import argparse

from coref_plugin import formats
from coref_plugin.cli.inputs import add_input_options, input_options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("input", metavar="IN", help="a file or folder; IN#dev takes one split")
    parser.add_argument(
        "output", metavar="OUT", help="the file to write, or a folder for brat and webanno"
    )
    add_input_options(parser)
    parser.add_argument(
        "--to",
        metavar="FORMAT",
        help=f"one of {', '.join(formats.WRITABLE)} (default: by the suffix of OUT)",
    )


def run(args: argparse.Namespace) -> int:
    formats.convert(args.input, args.output, args.to, **input_options(args))
    return 0
