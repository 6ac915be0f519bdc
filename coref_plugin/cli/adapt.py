"""Train a model further on your own annotated files, and say whether it got better."""

import argparse
import shlex
from functools import partial
from typing import TYPE_CHECKING

from coref_plugin.cli.inputs import add_input_options, input_options
from coref_plugin.cli.models import add_model_options, model_options

if TYPE_CHECKING:
    from coref_plugin.training.adapt.rounds import Adaptation


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("inputs", metavar="MY_FILES", nargs="+", help="annotated files or folders")
    parser.add_argument(
        "-o", "--output", metavar="DIR", required=True, help="a new folder, or one to resume"
    )
    parser.add_argument("--dev", metavar="PATH", help="to score on (default: a fifth of MY_FILES)")
    parser.add_argument(
        "--unlabelled", metavar="PATH", help="raw texts: list them in the order in which to label"
    )
    add_model_options(parser, device=None)
    parser.add_argument("--epochs", type=int, help="default: 5 to 30, more for fewer documents")
    parser.add_argument("--seed", type=int, default=1, help="of the split and of training")
    parser.add_argument(
        "--slim", action="store_true", help="leave the encoder out of the archive; it is fetched"
    )
    parser.add_argument("--tune", action="store_true", help="also train adapters in the encoder")
    add_input_options(parser)


def run(args: argparse.Namespace) -> int:
    from coref_plugin.training.adapt.rounds import TO_LABEL, adapt

    names = "dev", "unlabelled", "epochs", "seed", "slim", "tune"
    options = {name: getattr(args, name) for name in names}
    options |= model_options(args) | input_options(args)
    done = adapt(args.inputs, args.output, report=partial(print, flush=True), **options)
    print(verdict(done, args.model))
    if done.to_label:
        print(f"Label these next, from the top: {done.archive.with_name(TO_LABEL)}")
    return 0


def verdict(done: "Adaptation", source: str) -> str:
    gain = round(100 * done.after, 1) - round(100 * done.before, 1)
    if gain > 0:
        lines = [
            f"The model got better by {gain:.1f} points, at its best epoch. To use it:",
            f"  coref predict TEXTS --model {shlex.quote(str(done.archive))}",
        ]
    else:
        change = f"got worse by {-gain:.1f} points" if gain else "did not improve"
        lines = [
            f"The model {change}. Keep using {source}, or add documents and check their labels."
        ]
    if done.interval:
        low, high = (100 * edge for edge in done.interval)
        lines.append(f"The 95% interval of the gain is {low:+.1f} to {high:+.1f} points.")
    if not done.conclusive:
        size = f"{done.held_out} document{'s' * (done.held_out > 1)}"
        lines.append(f"A held-out set of {size} is too small to tell this change from chance.")
    return "\n".join(lines)
