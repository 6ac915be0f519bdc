"""Run a grid of training runs from one jsonnet file, and report on it."""

import argparse
import re
from functools import partial
from pathlib import Path


def _shard(text: str) -> slice:
    match = re.fullmatch(r"(\d+)/(\d+)", text)
    if not match or int(match[1]) >= int(match[2]):
        raise argparse.ArgumentTypeError(f"{text!r} is not I/N with I from 0 to N-1, such as 0/4")
    return slice(int(match[1]), None, int(match[2]))


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "study", metavar="STUDY", type=Path, help="a study file, or a results.json to draw again"
    )
    parser.add_argument(
        "-o", "--output", metavar="DIR", type=Path, required=True, help="give it again to resume"
    )
    only = parser.add_mutually_exclusive_group()
    only.add_argument("--plan", action="store_true", help="show the cells and stop")
    only.add_argument("--report", action="store_true", help="report on the finished cells only")
    parser.add_argument(
        "--shard",
        metavar="I/N",
        type=_shard,
        default=slice(None),
        help="run every Nth cell from index I (from 0), to share a study among N machines",
    )
    parser.add_argument(
        "--include-package",
        metavar="NAME",
        action="append",
        default=[],
        help="a package with registered classes of your own",
    )


def run(args: argparse.Namespace) -> int:
    from coref_plugin.study.study import run_study

    failed = run_study(
        args.study,
        args.output,
        shard=args.shard,
        plan_only=args.plan,
        report_only=args.report,
        include_package=args.include_package,
        show_plan=partial(print, flush=True),
    )
    if not args.plan:
        print(f"The report is {args.output / 'report.html'}")
    return 1 if failed else 0
