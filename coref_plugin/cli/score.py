"""Score predicted coreference against gold."""

import argparse
import json
from typing import Any

from coref_plugin.cli.inputs import add_input_options, input_options

METRIC_LABELS = {
    "muc": "MUC",
    "b_cubed": "B-cubed",
    "ceaf_e": "CEAF-e",
    "ceaf_m": "CEAF-m",
    "lea": "LEA",
    "blanc": "BLANC",
    "mentions": "mentions",
    "exact_match": "exact match",
}
SINGLETON_LABELS = {
    "count": "singletons counted",
    "drop": "singletons dropped from both sides",
    "drop-predicted": "singletons dropped from the prediction",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("gold", metavar="GOLD", help="a file or folder in any readable format")
    parser.add_argument("predicted", metavar="PREDICTED", help="the same documents, predicted")
    parser.add_argument("--json", action="store_true", help="print JSON, with scores from 0 to 1")
    parser.add_argument(
        "--singletons",
        choices=SINGLETON_LABELS,
        default="count",
        help="count one-mention clusters (the default), drop them from both sides, "
        "or drop them from the prediction only",
    )
    add_input_options(parser)
    parser.add_argument(
        "--like-reference",
        action="store_true",
        help="read as the CoNLL reference scorer does: words are not compared, and a span in "
        "two gold clusters stays in the first instead of joining them",
    )
    parser.add_argument("--by-link-type", action="store_true", help="add F1 by kind of link")
    parser.add_argument("--by-length", action="store_true", help="add F1 by document length")
    test = parser.add_argument_group("paired bootstrap test")
    test.add_argument("--baseline", metavar="PATH", help="another prediction to test against")
    test.add_argument("--metric", choices=["conll", *METRIC_LABELS], default="conll")
    test.add_argument("--samples", type=int, default=10_000, help="resamples (default: 10000)")
    test.add_argument("--seed", type=int, default=0, help="seeds the resampling (default: 0)")


def run(args: argparse.Namespace) -> int:
    from coref_plugin.scoring.report import score_files

    names = "singletons like_reference by_link_type by_length baseline metric samples seed".split()
    options = {name: getattr(args, name) for name in names} | input_options(args)
    scores, documents = score_files(args.gold, args.predicted, **options)
    if args.json:
        print(json.dumps(scores, indent=2))
    else:
        print(f"documents: {documents}, {SINGLETON_LABELS[args.singletons]}\n")
        print("\n".join(_lines(scores)))
    return 0


def _row(label: str, *cells: object) -> str:
    shown = (f"{100 * cell:.2f}" if isinstance(cell, float) else str(cell) for cell in cells)
    return f"{label:<22}" + "".join(f"{cell:>11}" for cell in shown)


def _lines(scores: dict[str, Any]) -> list[str]:
    lines = [_row("metric", "recall", "precision", "F1")]
    lines += [_row(label, *scores[metric].values()) for metric, label in METRIC_LABELS.items()]
    lines.append(_row("CoNLL", "", "", scores["conll"]))
    if "by_link_type" in scores:
        lines += ["", _row("link type", "recall", "precision", "F1", "gold links")]
        lines += [_row(link, *row.values()) for link, row in scores["by_link_type"].items()]
    if "by_length" in scores:
        lines += ["", _row("words", "documents", "CoNLL")]
        for row in scores["by_length"]:
            upper = "+" if row["max_words"] is None else f"-{row['max_words']}"
            lines.append(_row(f"{row['min_words']}{upper}", row["documents"], row["conll"]))
    if test := scores.get("bootstrap"):
        lines += [
            "",
            f"{METRIC_LABELS.get(test['metric'], 'CoNLL')} F1 {100 * test['f1']:.2f} "
            f"against the baseline's {100 * test['baseline_f1']:.2f}",
            f"gain {100 * test['gain']:+.2f}, 95% interval {100 * test['low']:+.2f} to "
            f"{100 * test['high']:+.2f}, p = {test['p_value']:.2g} "
            f"(paired bootstrap, {test['samples']} samples)",
        ]
    return lines
