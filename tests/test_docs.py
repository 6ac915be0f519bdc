"""Runs the examples of the README and of three pages. Comments below a statement are its output.

To record the outputs anew: RECORD_DOCS=1 pytest tests/test_docs.py
"""

import ast
import functools
import io
import os
import re
import shlex
import sys
from contextlib import redirect_stdout
from itertools import takewhile
from pathlib import Path
from types import ModuleType

import pytest
from allennlp import commands

from coref_plugin.archive import unpacking
from coref_plugin.cli.main import main
from coref_plugin.inference import loading, resolver

ROOT = Path(__file__).parents[1]
BLOCK = re.compile(r"^```(python|sh)\n(.*?)^```", re.MULTILINE | re.DOTALL)
load_once = functools.cache(loading.load_model)


def statements(language, lines):
    """The code of each, and the number of lines up to its end."""
    if language == "sh":
        return [(line, end) for end, line in enumerate(lines, 1) if line and line[0] != "#"]
    return [(ast.unparse(node), node.end_lineno) for node in ast.parse("\n".join(lines)).body]


def shell(line, patch):
    piped, _, command = line.rpartition(" | ")
    program, *arguments = shlex.split(command, comments=True)
    if piped:
        (echoed,) = shlex.split(piped.removeprefix("echo "))
        patch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(f"{echoed}\n".encode())))
    if program == "coref":
        assert main(arguments) == 0, line
    else:
        assert program == "allennlp", line
        patch.setattr(sys, "argv", [program, *arguments])
        commands.main()


ENGLISH = ["README.md", "docs/api.md", "docs/entities.md"]
MULTILINGUAL = [pytest.mark.bundled("FacebookAI/xlm-roberta-base"), pytest.mark.slow]


@pytest.mark.parametrize(
    "page",
    [
        *(pytest.param(page, marks=pytest.mark.bundled) for page in ENGLISH),
        pytest.param("docs/languages.md", marks=MULTILINGUAL),
    ],
)
def test_the_examples_print_what_they_say(page, tmp_path, monkeypatch, fixture_archive, cache):
    for folder in "demo", "fixtures":
        (tmp_path / folder).symlink_to(ROOT / folder)
    (tmp_path / "training_configs").symlink_to(ROOT / "training_configs")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COREF_CACHE", str(cache.mkdir("coref")))  # one int8 conversion a checkout
    monkeypatch.setitem(sys.modules, "example", example := ModuleType("example"))  # to pickle
    names = vars(example)

    def run(language, code, shows_output):
        """What shows no output but may train or take long is run on the fixture model."""
        with monkeypatch.context() as patch, redirect_stdout(io.StringIO()) as printed:
            if not shows_output and (language == "sh" or "adapt(" in code):
                patch.setattr(
                    unpacking, "bundled", lambda: {loading.DEFAULT_MODEL: fixture_archive}
                )
            else:
                patch.setattr(resolver, "load_model", load_once)
            shell(code, patch) if language == "sh" else exec(code, names)
        return printed.getvalue() if shows_output or language == "python" else ""

    def recorded(block):
        language, lines, new, done = block[1], block[2].splitlines(), [], 0
        if "pip install" in block[2]:  # .ci/check-install runs these
            return block[0]
        if "coref study" in block[2]:  # how a result was made, from real corpora and a source run
            return block[0]
        for code, end in statements(language, lines):
            shown = list(takewhile(lambda line: line.startswith("#"), lines[end:]))
            printed = run(language, code, bool(shown)).splitlines()
            new += lines[done:end] + [f"# {line}".rstrip() for line in printed]
            done = end + len(shown)
        return "\n".join([f"```{language}", *new, *lines[done:], "```"])

    text = (ROOT / page).read_text("utf-8")
    now = BLOCK.sub(recorded, text)
    if os.environ.get("RECORD_DOCS"):
        (ROOT / page).write_text(now, "utf-8")
    else:
        assert now == text
