"""Errors that a user can mend. The `coref` command prints them without a traceback."""

from os import PathLike


class CorefError(Exception):
    """The message names the cause and, where there is one, the mend."""


class FormatError(CorefError):
    """Bad or ambiguous input at a place in a file. Lines count from 1."""

    def __init__(self, path: str | PathLike[str], line: int | None, cause: str) -> None:
        super().__init__(path, line, cause)
        self.path = str(path)
        self.line = line
        self.cause = cause

    def __str__(self) -> str:
        place = self.path if self.line is None else f"{self.path}:{self.line}"
        return f"{place}: {self.cause}"


class OverwriteError(CorefError):
    """An output would replace an input. No policy for bad documents lets this pass."""

    def __init__(self, path: str | PathLike[str]) -> None:
        super().__init__(path)

    def __str__(self) -> str:
        return f"{self.args[0]} is both read and written, as part of the input; name another output"


def plain_message(error: BaseException) -> str | None:
    """What a command prints in place of a traceback. None for a fault of the program's own."""
    if isinstance(error, OSError) and error.filename and error.strerror:
        return f"{error.filename}: {error.strerror}"
    if isinstance(error, CorefError | OSError):
        return str(error)
    # torch, tokenizers and safetensors have errors of their own for a write that fails.
    if any(sign in str(error) for sign in ("(os error 28)", "unexpected pos", "file write failed")):
        return "a file could not be written: the disk is probably full"
    return None
