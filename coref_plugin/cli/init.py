"""Write a short config with which `allennlp train` trains a model on your files."""

import argparse
import shlex

from coref_plugin.cli.inputs import add_input_options, input_options
from coref_plugin.training.starter import PRESETS, init


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("train", metavar="TRAIN", help="an annotated file or folder")
    parser.add_argument(
        "--dev", metavar="PATH", help="to choose the epoch on (default: a fifth of TRAIN)"
    )
    parser.add_argument("-o", "--output", default="config.jsonnet", help="default: %(default)s")
    parser.add_argument("--preset", choices=PRESETS, default="fast", help="default: %(default)s")
    parser.add_argument("--source", metavar="ARCHIVE", help="a model to continue from")
    parser.add_argument(
        "--encoder-folder", metavar="DIR", help="a slim source's encoder, instead of the hub's"
    )
    add_input_options(parser)


def run(args: argparse.Namespace) -> int:
    options = input_options(args) | {
        name: getattr(args, name) for name in ("preset", "source", "encoder_folder")
    }
    config = shlex.quote(str(init(args.train, args.dev, args.output, **options)))
    print(f"To train: allennlp train {config} -s runs/first --include-package coref_plugin")
    return 0
