"""Copy an archive without its frozen encoder, which is then fetched by name."""

import argparse
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("archive", help="a model.tar.gz, or the folder of a run")
    parser.add_argument("-o", "--output", required=True, type=Path, help="the .tar.gz to write")
    parser.add_argument("--half", action="store_true", help="store 16-bit floats: half the size")
    parser.add_argument(
        "--encoder", metavar="NAME", help="the encoder's hub name, if training read a local folder"
    )
    parser.add_argument(
        "--average-with", metavar="ARCHIVE", help="an earlier stage, to average the tensors with"
    )


def run(args: argparse.Namespace) -> int:
    from coref_plugin.archive.slim import slim

    slim(
        args.archive,
        args.output,
        half=args.half,
        encoder=args.encoder,
        average_with=args.average_with,
    )
    print(f"Wrote {args.output} ({args.output.stat().st_size / 1e6:.1f} MB)")
    return 0
