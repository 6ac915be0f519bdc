"""What the subcommands that load a model share."""

import argparse
from typing import Any

from coref_plugin.archive.unpacking import bundled
from coref_plugin.inference.loading import DEFAULT_MODEL


def add_model_options(parser: argparse.ArgumentParser, device: str | None = "cpu") -> None:
    parser.add_argument(
        "--model",
        default=DEFAULT_MODEL,
        metavar="NAME_OR_ARCHIVE",
        help=f"{', '.join(bundled())}, an archive or a run's folder (default: %(default)s)",
    )
    parser.add_argument(
        "--conventions",
        metavar="NAME",
        type=str.lower,
        help="whose guidelines to follow, for a model that knows several: ontonotes, gum, litbank",
    )
    shown = device or "a GPU if there is one"
    parser.add_argument("--device", default=device, help=f"cpu, cuda or cuda:N (default: {shown})")
    parser.add_argument(
        "--encoder-folder", metavar="DIR", help="a slim archive's encoder, instead of the hub's"
    )
    parser.add_argument("-q", "--quiet", action="store_true", help="show no progress")


def model_options(args: argparse.Namespace) -> dict[str, Any]:
    names = "model", "conventions", "device", "encoder_folder", "quiet"
    return {name: getattr(args, name) for name in names}
