"""Run a grid of training runs from one jsonnet file, and report on it."""

import argparse
import logging
import re
from pathlib import Path
from typing import TYPE_CHECKING

from coref_plugin.errors import CorefError, FormatError

if TYPE_CHECKING:
    from coref_plugin.study.store import CellFolder

logger = logging.getLogger(__name__)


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
    from coref_plugin.study import report, results, spec
    from coref_plugin.study.grid import make_cells
    from coref_plugin.study.runner import run_cells
    from coref_plugin.study.store import CellFolder, read_json

    study = spec.evaluate(args.study)
    try:
        stored = results.is_results(study)
        cells = [] if stored else make_cells(spec.variants(study))
    except CorefError as error:
        raise FormatError(args.study, None, str(error)) from None
    folders = [CellFolder(args.output, cell) for cell in cells]
    mine = [] if args.report else folders[args.shard]
    if not (stored or args.report):
        _print_plan(folders, mine)
        for folder in mine:
            folder.check()
    if args.plan:
        return 0
    if stored:
        try:
            outcome = read_json(args.study)
            report.write_outputs(outcome, args.output)
        except (KeyError, TypeError, AttributeError) as error:
            raise FormatError(args.study, None, f"these results are damaged: {error!r}") from None
    else:
        run_cells([folder for folder in mine if folder.status != "done"], args.include_package)
        records = [folder.record() for folder in folders]
        outcome = results.new_results(study.get("title") or args.study.stem, records)
        report.write_outputs(outcome, args.output)
    for warning in report.warnings(outcome):
        logger.warning(warning)
    print(f"The report is {args.output / 'report.html'}")
    return int(any(folder.status == "failed" for folder in mine))


def _print_plan(folders: "list[CellFolder]", mine: "list[CellFolder]") -> None:
    chosen = set(mine)
    width = max(len(folder.cell.name) for folder in folders)
    for index, folder in enumerate(folders):
        action = "train" if folder.cell.trains else "score"
        if folder.status == "done":
            action = "done"
        elif folder not in chosen:
            action = "another shard's"
        elif folder.status == "failed":
            action += " again (it failed)"
        print(f"{index:>4}  {folder.cell.name:<{width}}  {action}")
    waiting = sum(folder.status != "done" for folder in mine)
    print(f"{waiting} of {len(folders)} cells to run here", flush=True)
