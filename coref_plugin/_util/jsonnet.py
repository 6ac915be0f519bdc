"""Evaluating a user's jsonnet."""

import json
import os
import re
from pathlib import Path
from typing import Any

from coref_plugin.errors import FormatError


def evaluate(path: Path) -> Any:
    """With the environment as external variables, as `allennlp train` does."""
    import _jsonnet

    # Jsonnet takes only valid Unicode, which an environment need not be.
    variables = {
        name: value
        for name, value in os.environ.items()
        if not re.search("[\ud800-\udfff]", name + value)
    }
    try:
        text = path.read_text(encoding="utf-8-sig")
        return json.loads(_jsonnet.evaluate_snippet(str(path), text, ext_vars=variables))
    except ValueError as error:
        raise FormatError(path, None, f"this is not UTF-8 text: {error}") from None
    except RuntimeError as error:
        if unset := re.search(r"undefined external variable: (\S+)", str(error), re.IGNORECASE):
            raise FormatError(path, None, f"set the environment variable {unset[1]}") from None
        raise FormatError(path, None, str(error).strip()) from None
