"""What holds for every command."""

import io
import json
import shutil
import sys
from pathlib import Path

import pytest
from reading import SAMPLES

from coref_plugin.cli.main import main
from coref_plugin.errors import plain_message


@pytest.fixture(autouse=True)
def _folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("in.jsonl").write_text('{"text": "Łucja 🙂"}\n', encoding="utf-8")


def test_output_is_utf8_whatever_the_locale(monkeypatch):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), "cp1252"))
    assert main(["convert", "in.jsonl", "-", "--to", "jsonl"]) == 0
    assert json.loads(sys.stdout.buffer.getvalue())["text"] == "Łucja 🙂"


def test_a_terminal_escapes_what_it_cannot_show(monkeypatch):
    terminal = type("Terminal", (io.BytesIO,), {"isatty": lambda self: True})()
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(terminal, "cp1252"))
    assert main(["convert", "in.jsonl", "-", "--to", "jsonl"]) == 0
    assert rb"\u0141ucja" in terminal.getvalue()


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="no device that is always full")
def test_a_full_disk_is_one_line(capsys):
    assert main(["convert", "in.jsonl", "/dev/full", "--to", "jsonl"]) == 1
    assert capsys.readouterr().err == "coref: error: [Errno 28] No space left on device\n"
    import torch

    with pytest.raises(RuntimeError) as caught:
        torch.save(torch.zeros(10_000), "/dev/full")
    assert "disk is probably full" in plain_message(caught.value)


@pytest.mark.parametrize(
    "command",
    [
        "convert in.jsonl link.jsonl",
        "convert brat/story.ann brat/story.txt --to jsonl",
        "convert brat brat/story.ann --to jsonl",
        "predict brat/story.ann -o brat/story.txt",
        "predict in.jsonl -o link.jsonl",
        "slim in.jsonl -o link.jsonl",
    ],
)
def test_no_command_replaces_its_input(capsys, fixture_archive, command):
    shutil.copytree(SAMPLES / "brat", "brat")
    Path("link.jsonl").symlink_to("in.jsonl")
    before = {path: path.read_bytes() for path in Path().rglob("*.*")}
    model = ["--model", str(fixture_archive)] * command.startswith("predict")
    assert main(command.split() + model) == 1
    assert "is both read and written" in capsys.readouterr().err
    assert {path: path.read_bytes() for path in Path().rglob("*.*")} == before


def test_score_reads_both_sides_with_the_relations_given(capsys):
    Path("a.txt").write_text("Mira fed her cat.")
    Path("a.ann").write_text("T1\tM 0 4\tMira\nT2\tM 9 12\ther\nR1\tOwn Arg1:T2 Arg2:T1\n")
    assert main(["score", "a.ann", "a.ann", "--relation", "Own", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["muc"]["f1"] == 1
