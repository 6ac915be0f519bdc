"""Find the coreference clusters of texts or corpora.

Bad input is reported and skipped, and the exit code is then 1. With -o, a run that was stopped
resumes when it is started again, and `torchrun` shares it among processes.
"""

import argparse
import sys

from coref_plugin.cli.inputs import add_input_options, input_options
from coref_plugin.cli.models import add_model_options, model_options
from coref_plugin.errors import CorefError
from coref_plugin.inference.corpus.outputs import OUTPUTS
from coref_plugin.inference.loading import DEFAULT_RUNTIME, RUNTIMES


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "inputs", metavar="IN", nargs="*", help="files or folders (default, or -: standard input)"
    )
    parser.add_argument("-o", "--output", metavar="OUT", help="default: standard output")
    parser.add_argument("--to", choices=OUTPUTS, help="default: by the suffix of OUT, else jsonl")
    add_model_options(parser)
    parser.add_argument(
        "--runtime",
        choices=RUNTIMES,
        default=DEFAULT_RUNTIME,
        help="auto (the default) is int8 on a CPU; torch is exact",
    )
    parser.add_argument("--singletons", action="store_true", help="keep entities mentioned once")
    parser.add_argument(
        "--threshold",
        type=float,
        default=0.0,
        help="the score that a link must beat; higher gives fewer, surer links (default: 0)",
    )
    parser.add_argument(
        "--given-mentions", action="store_true", help="link the mentions that the input marks"
    )
    parser.add_argument(
        "--cast", metavar="FILE", help="known entities: a name and its aliases a line"
    )
    parser.add_argument(
        "--descriptions", action="store_true", help="in resolved text, replace 'the company' too"
    )
    parser.add_argument(
        "--speakers", action="store_true", help="in resolved text, replace 'I' and 'you' too"
    )
    parser.add_argument(
        "--min-confidence",
        type=float,
        metavar="P",
        help="in resolved text, keep mentions whose name is less sure (default: the model's)",
    )
    parser.add_argument("--gold", metavar="PATH", help="mark the mistakes against these, in HTML")
    parser.add_argument(
        "--ray",
        nargs="?",
        const="local",
        metavar="ADDRESS",
        help="run on this Ray cluster, or on a new local one; OUT is then a folder of shards",
    )
    add_input_options(parser)


def run(args: argparse.Namespace) -> int:
    from coref_plugin.inference.corpus.files import predict_files

    if not args.inputs and sys.stdin.isatty():
        raise CorefError("name a file or folder to read, or pipe a text in")
    names = "to gold runtime singletons threshold given_mentions cast descriptions speakers".split()
    names += "min_confidence", "ray"
    options = {name: getattr(args, name) for name in names} | input_options(args)
    done = predict_files(args.inputs or "-", args.output or "-", **options, **model_options(args))
    if done.resumed and not args.quiet:
        print(f"coref: resumed: {done.resumed} documents were already done", file=sys.stderr)
    if done.skipped or (done.written and args.output not in (None, "-") and not args.quiet):
        counts = f"documents written: {done.written}, skipped: {len(done.skipped)}"
        print(f"coref: {counts}", file=sys.stderr)
    return 1 if done.skipped and not options.get("skip_bad") else 0
