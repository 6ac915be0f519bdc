"""`coref study` as one call: read the file, run what is left of its cells, and report."""

import logging
from collections.abc import Callable, Sequence
from pathlib import Path

from coref_plugin._util import jsonnet
from coref_plugin._util.files import AnyPath
from coref_plugin.errors import FormatError
from coref_plugin.formats.source import Source
from coref_plugin.study import report, results, spec
from coref_plugin.study.grid import make_cells
from coref_plugin.study.runner import run_cells
from coref_plugin.study.store import CellFolder, read_json

logger = logging.getLogger(__name__)


def run_study(
    study: AnyPath,
    output: AnyPath,
    *,
    shard: slice = slice(None),
    plan_only: bool = False,
    report_only: bool = False,
    include_package: Sequence[str] = (),
    show_plan: Callable[[str], object] = lambda text: None,
) -> list[str]:
    """Gives the names of the cells that failed here. `study` may also be a stored results.json."""
    path, folder = Path(study), Path(output)
    with Source(path).at(None):
        content = jsonnet.evaluate(path)
        stored = results.is_results(content)
        cells = [] if stored else make_cells(spec.variants(content))
    folders = [CellFolder(folder, cell) for cell in cells]
    mine = [] if report_only else folders[shard]
    if not (stored or report_only):
        show_plan(_plan(folders, mine))
        for each in mine:
            each.check()
    if plan_only:
        return []
    if stored:
        try:
            outcome = read_json(path)
            report.write_outputs(outcome, folder)
        except (KeyError, TypeError, AttributeError) as error:
            raise FormatError(path, None, f"these results are damaged: {error!r}") from None
    else:
        run_cells([each for each in mine if each.status != "done"], include_package)
        records = [each.record() for each in folders]
        outcome = results.new_results(content.get("title") or path.stem, records)
        report.write_outputs(outcome, folder)
    for warning in report.warnings(outcome):
        logger.warning(warning)
    return [each.cell.name for each in mine if each.status == "failed"]


def _plan(folders: list[CellFolder], mine: list[CellFolder]) -> str:
    chosen, lines = set(mine), []
    width = max(len(folder.cell.name) for folder in folders)
    for index, folder in enumerate(folders):
        action = "train" if folder.cell.trains else "score"
        if folder.status == "done":
            action = "done"
        elif folder not in chosen:
            action = "another shard's"
        elif folder.status == "failed":
            action += " again (it failed)"
        lines.append(f"{index:>4}  {folder.cell.name:<{width}}  {action}")
    waiting = sum(folder.status != "done" for folder in mine)
    return "\n".join([*lines, f"{waiting} of {len(folders)} cells to run here"])
