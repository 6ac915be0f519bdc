"""Plain errors from the `allennlp` command, when it runs this plugin. It must stay light."""

import os
import sys
from functools import wraps
from typing import Any

from coref_plugin.compat.patches import patches
from coref_plugin.errors import CorefError, plain_message


@patches("allennlp.commands")
def _plain_errors(module: Any) -> None:
    """Errors that a user can mend come with a page of traceback. ALLENNLP_DEBUG brings it back."""
    stock_main = module.main

    @wraps(stock_main)
    def main(prog: str | None = None) -> None:
        try:
            stock_main(prog)
        except Exception as error:
            ours = isinstance(error, CorefError) or "coref_plugin" in sys.argv[1:]
            message = _message(error, ours)
            if message is None or os.environ.get("ALLENNLP_DEBUG"):
                raise
            sys.exit(f"allennlp: error: {message.strip()}")

    module.main = main


def _message(error: Exception, ours: bool) -> str | None:
    from allennlp.common.checks import ConfigurationError

    # A worker's error arrives as the text of its traceback.
    _, from_worker, message = str(error).rpartition("\ncoref_plugin.errors.CorefError: ")
    jsonnet = message.startswith(("RUNTIME ERROR:", "STATIC ERROR:"))
    if from_worker or (ours and (jsonnet or isinstance(error, ConfigurationError))):
        return message
    return plain_message(error) if ours else None
