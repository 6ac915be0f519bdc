"""Label English text with rules, to train on without any annotation.

Clusters in the input are discarded. The exception is Stanford CoreNLP's JSON output, whose chains
are the labels.
"""

import argparse
import sys

from coref_plugin.cli.inputs import add_input_options, input_options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("input", metavar="IN", help="a file or folder; IN#train takes one split")
    parser.add_argument(
        "-o", "--output", metavar="OUT", required=True, help="a .jsonl, .conll or .conllu file"
    )
    add_input_options(parser)
    parser.add_argument("--singletons", action="store_true", help="keep one-mention clusters")
    rules = parser.add_argument_group("the rules")
    rules.add_argument("--sieves", help="1, 3, all (the default), or names separated by commas")
    rules.add_argument(
        "--conventions",
        metavar="NAME",
        help="whose idea of a mention to follow: ontonotes (the default), litbank or gum",
    )
    rules.add_argument("--config", metavar="FILE", help="JSON or jsonnet; the options overrule it")
    rules.add_argument(
        "--include-package",
        metavar="MODULE",
        action="append",
        help="import a module that registers sieves; may be repeated",
    )
    rules.add_argument("--links", metavar="FILE", help="also write each link and its sieve (jsonl)")


def run(args: argparse.Namespace) -> int:
    from coref_plugin.rules.labelling import label_files

    sieves = [name.strip().lower() for name in (args.sieves or "").split(",")]
    teacher, counts = label_files(
        args.input,
        args.output,
        singletons=args.singletons,
        sieves=sieves if len(sieves) > 1 else sieves[0],
        conventions=args.conventions and args.conventions.lower(),
        config=args.config,
        include_package=args.include_package or (),
        links=args.links,
        **input_options(args),
    )
    summary = ", ".join(f"{name}: {count:,}" for name, count in counts.items()) or "no documents"
    print(f"Labelled by {teacher}; {summary}", file=sys.stderr)
    return 0
