import os
import subprocess
import sys
from importlib.machinery import PathFinder
from pathlib import Path

import pytest

from coref_plugin.compat.hook import INSTALL_LINE

# Runs the `allennlp` script, and ends at once if it looks up or connects to any host.
WATCHED = """
import os, runpy, sys
def watch(event, args):
    if event in ("socket.connect", "socket.getaddrinfo", "socket.gethostbyname"):
        print("reached for the network:", args, flush=True)
        os._exit(3)
sys.addaudithook(watch)
sys.argv = sys.argv[1:]
try:
    runpy.run_path(sys.argv[0], run_name="__main__")
finally:
    print("imported:", sorted({"nltk", "sklearn", "torchvision"} & sys.modules.keys()))
"""


def python(*arguments, **options):
    return subprocess.run([sys.executable, *arguments], capture_output=True, text=True, **options)


def test_other_programs_import_nothing_of_ours(tmp_path):
    code = "import sys, json; print([name for name in sys.modules if name.startswith('coref_p')])"
    assert python("-c", code, cwd=tmp_path).stdout == "[]\n"


def test_the_stock_command_stays_offline_and_prints_our_errors_plainly(tmp_path):
    script = Path(sys.executable).with_name("allennlp")
    online = {name: value for name, value in os.environ.items() if name != "HF_HUB_OFFLINE"}
    arguments = ["evaluate", "gone.tar.gz", "data", "--include-package", "coref_plugin"]
    result = python("-c", WATCHED, script, *arguments, cwd=tmp_path, env=online)
    assert result.returncode == 1, result.stdout + result.stderr
    assert "allennlp: error: the archive 'gone.tar.gz' does not exist" in result.stderr
    assert "Plugin allennlp_models available" in result.stderr
    assert "Traceback" not in result.stderr and "Warning" not in result.stderr
    assert "imported: []" in result.stdout


def test_loading_runs_no_checklist_py_and_needs_no_home_to_write_in(tmp_path, fixture_archive):
    (tmp_path / "checklist.py").write_text("open('ran', 'w')")
    code = f"import coref_plugin as c, allennlp.commands; c.load({str(fixture_archive)!r})"
    homeless = os.environ | {"HOME": str(tmp_path / "checklist.py/home")}
    result = python("-c", code, cwd=tmp_path, env=homeless)
    assert result.returncode == 0, result.stderr
    assert not (tmp_path / "ran").exists()


def test_a_missing_allennlp_gives_the_install_line(monkeypatch):
    find = PathFinder.find_spec
    hide = lambda name, *rest: None if name == "allennlp" else find(name, *rest)  # noqa: E731
    monkeypatch.setattr(PathFinder, "find_spec", hide)
    monkeypatch.delitem(sys.modules, "allennlp", raising=False)
    with pytest.raises(ModuleNotFoundError, match=INSTALL_LINE):
        exec("import allennlp", {"__name__": "coref_plugin.models"})
    with pytest.raises(ModuleNotFoundError, match="No module named 'allennlp'"):
        exec("import allennlp", {"__name__": "another_program"})


def test_the_install_line_is_the_one_that_make_and_the_docs_use():
    root = Path(__file__).parents[2]
    for name in ("Makefile", "docs/install.md"):
        assert INSTALL_LINE in (root / name).read_text()
