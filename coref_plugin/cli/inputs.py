"""The options that say how a subcommand reads its input."""

import argparse
from typing import Any

from coref_plugin import formats


def add_input_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--from",
        dest="input_format",
        metavar="FORMAT",
        help=f"one of {', '.join(sorted(formats.READABLE))} (default: guessed)",
    )
    parser.add_argument("--encoding", help="of the input (default: utf-8)")
    parser.add_argument(
        "--fold", type=int, default=0, help="for PATH#train, #dev or #test (default: 0)"
    )
    parser.add_argument(
        "--language",
        metavar="CODE",
        help="the language of raw text, such as de, or auto to identify it (default: en, or the "
        "model's); or the language to take from a corpus",
    )
    parser.add_argument(
        "--relation",
        action="append",
        metavar="NAME",
        help="an annotation tool's relation that means coreference; may be repeated",
    )
    parser.add_argument(
        "--text-column",
        metavar="NAME",
        help="read CSV, TSV, Parquet or JSON lines as a table, with a text in this column",
    )
    parser.add_argument(
        "--id-column",
        metavar="NAME",
        help="the table's column of ids (default: id, if there is one)",
    )
    parser.add_argument(
        "--skip-bad",
        action="store_true",
        help="report a damaged document or file, and read on without it",
    )
    parser.add_argument(
        "--no-find-speakers",
        dest="find_speakers",
        action="store_false",
        help="do not read speakers from raw text: 'Name:' turns, captions and mail headers",
    )


def input_options(args: argparse.Namespace) -> dict[str, Any]:
    """As arguments of `formats.read`."""
    return {
        "format": args.input_format,
        "encoding": args.encoding,
        "fold": args.fold,
        "language": args.language,
        "relations": args.relation or (),
        "text_column": args.text_column,
        "id_column": args.id_column,
        "skip_bad": args.skip_bad,
        "find_speakers": args.find_speakers,
    }
