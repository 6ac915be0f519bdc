"""Coreference resolution: convert, score, predict, label and adapt."""

import argparse
import logging
import os
import pkgutil
import sys
from collections.abc import Sequence
from importlib import import_module

from coref_plugin import cli
from coref_plugin.errors import CorefError


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="coref", description=__doc__)
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    for found in pkgutil.iter_modules(cli.__path__):
        module = import_module(f"{cli.__name__}.{found.name}")
        if hasattr(module, "add_arguments") and hasattr(module, "run"):
            description = (module.__doc__ or "").strip()
            summary = description.partition("\n")[0].replace("%", "%%")
            command = commands.add_parser(found.name, help=summary, description=description)
            module.add_arguments(command)
            command.set_defaults(_run=module.run)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    args = build_parser().parse_args(argv)
    warnings = logging.StreamHandler()
    warnings.setLevel(logging.WARNING)
    warnings.setFormatter(logging.Formatter("coref: warning: %(message)s"))
    logger = logging.getLogger("coref_plugin")
    logger.addHandler(warnings)
    try:
        return args._run(args)
    except BrokenPipeError:
        # The reader, such as `head`, has left. Python would complain again as it flushes.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (CorefError, OSError) as error:
        named = isinstance(error, OSError) and error.filename and error.strerror
        message = f"{error.filename}: {error.strerror}" if named else error  # type: ignore[union-attr]
        print(f"coref: error: {message}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    finally:
        logger.removeHandler(warnings)
