"""Coreference resolution: predict, adapt, convert, score and label."""

import argparse
import atexit
import gc
import io
import logging
import os
import pkgutil
import sys
from collections.abc import Sequence
from importlib import import_module

from coref_plugin import cli
from coref_plugin.errors import plain_message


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


def _prepare_output() -> None:
    """Files and pipes get UTF-8, as all our output does. A terminal escapes what it cannot show."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        encoding = sys.stdout.encoding if sys.stdout.isatty() else "utf-8"
        sys.stdout.reconfigure(encoding=encoding, errors="backslashreplace")


def _settle_output() -> None:
    """If standard output is what failed, Python would complain again as it exits."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def main(argv: Sequence[str] | None = None) -> int:
    atexit.register(gc.freeze)  # or Python takes a second to collect what the exit frees anyway
    _prepare_output()
    args = build_parser().parse_args(argv)
    warnings = logging.StreamHandler()
    warnings.setLevel(logging.WARNING)
    warnings.setFormatter(logging.Formatter("coref: warning: %(message)s"))
    logger = logging.getLogger("coref_plugin")
    logger.addHandler(warnings)
    try:
        code = args._run(args)
        sys.stdout.flush()
        return code
    except Exception as error:
        if (message := plain_message(error)) is None:
            raise
        _settle_output()
        if isinstance(error, BrokenPipeError):  # the reader, such as `head`, has left
            return 141
        print(f"coref: error: {message}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    finally:
        logger.removeHandler(warnings)
