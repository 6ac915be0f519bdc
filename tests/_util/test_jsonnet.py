import pytest

from coref_plugin._util import jsonnet
from coref_plugin.errors import CorefError


def test_a_file_reads_the_environment_whatever_its_line_ends(tmp_path, monkeypatch):
    path = tmp_path / "study.jsonnet"
    path.write_bytes("\ufeff{\r\n title: std.extVar('STUDY_TITLE') }\r\n".encode())
    with pytest.raises(CorefError, match="set the environment variable STUDY_TITLE$"):
        jsonnet.evaluate(path)
    monkeypatch.setenv("STUDY_TITLE", "Bokmål\u00a0nå")
    assert jsonnet.evaluate(path) == {"title": "Bokmål\u00a0nå"}


def test_a_syntax_error_names_the_line(tmp_path):
    path = tmp_path / "study.jsonnet"
    path.write_text("{\n title: ,\n}")
    with pytest.raises(CorefError, match="study.jsonnet:2"):
        jsonnet.evaluate(path)
