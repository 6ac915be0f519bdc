"""Fetch LitBank or GUM at the version that this package was measured on."""

import argparse
from pathlib import Path

from coref_plugin.formats.corpora.download import CORPORA, GITHUB, download


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("corpus", type=str.lower, choices=sorted(CORPORA))
    parser.add_argument("-o", "--output", metavar="FOLDER", help="(default: data/CORPUS)")
    parser.add_argument(
        "--mirror", metavar="URL", default=GITHUB, help="a server that has the same paths as GitHub"
    )


def run(args: argparse.Namespace) -> int:
    corpus = CORPORA[args.corpus]
    folder = Path(args.output or f"data/{args.corpus}").expanduser()
    print(corpus.licence, flush=True)
    download(corpus, folder, args.mirror)
    print(f"Saved in {folder}. The licence terms are in {folder / corpus.licence_file}.")
    return 0
