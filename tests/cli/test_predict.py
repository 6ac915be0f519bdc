import functools
import io
import json
import multiprocessing
import os
import signal
import socket
import subprocess
import sys
from pathlib import Path

import pytest
import weak

from coref_plugin import CorefError, formats, load
from coref_plugin.cli.main import main
from coref_plugin.inference.corpus import parts, prediction

STORY = "Mira sold her bike. Ivo bought it."
RESOLVED = "Mira sold Mira's bike. Ivo bought Mira's bike."
load_once = functools.cache(load)


@pytest.fixture
def predict(fixture_archive, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(prediction, "load", load_once)
    return lambda *arguments: main(["predict", "--model", str(fixture_archive), *arguments])


def write(name, content):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return name


def line(id, text=STORY):
    return json.dumps({"id": id, "text": text}) + "\n"


def ids(path):
    return [document.id for document in formats.read(path)]


@pytest.mark.parametrize("name", ["out.jsonl", "out.conll", "out.conllu"])
def test_a_text_file_becomes_a_corpus(predict, capsys, name):
    assert predict(write("story.txt", STORY), "-o", name) == 0
    (document,) = formats.read(name)
    assert document.id == "story"
    assert sorted(document.clusters) == [[(0, 0), (2, 2)], [(2, 3), (7, 7)]]
    assert sorted(os.listdir()) == [name, "story.txt"]
    assert capsys.readouterr().out == ""


def test_options_reach_the_model(predict, capsys):
    write("in.jsonl", json.dumps({"text": STORY, "char_clusters": [[[5, 9], [20, 23]]]}))
    assert predict("in.jsonl", "--given-mentions", "--singletons", "--threshold", "99") == 0
    assert json.loads(capsys.readouterr().out)["char_clusters"] == [[[5, 9]], [[20, 23]]]


@pytest.mark.parametrize(
    ("piped", "expected"),
    [(STORY, f"{RESOLVED}\n"), (line("a") * 2, f"{RESOLVED}\n\n{RESOLVED}\n"), ("[Hm]", "[Hm]\n")],
)
def test_standard_input_is_text_or_any_format(predict, monkeypatch, capsys, piped, expected):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(piped.encode("utf-8-sig"))))
    assert predict("--to", "resolved") == 0
    assert tuple(capsys.readouterr()) == (expected, "")


def test_a_folder_is_read_in_order_without_the_output(predict):
    write("in/b.TXT", STORY)
    write("in/a.jsonl", '{"text": ""}\n' + line("own"))
    write("in/sub/c.txt", "")
    for _ in range(2):
        assert predict("in", "-o", "in/out.jsonl") == 0
        assert ids("in/out.jsonl") == ["a_0", "own", "b", "sub/c"]


def test_conventions_reach_the_model(predict, conventions_archive, capsys):
    options = [write("a.txt", STORY), "--model", str(conventions_archive), "--to", "resolved"]
    assert predict(*options) == predict(*options, "--conventions", "ALL") == 0
    assert capsys.readouterr().out == f"{STORY}\n{RESOLVED}\n"


def test_a_c2f_archive_predicts(predict, tmp_path, capsys):
    config = weak.evaluate("c2f_cpu", WEAK_ROOT=weak.TINY)
    weak.train(config, tmp_path / "run", weak.ENCODER | {"trainer.num_epochs": 1})
    encoder = weak.ENCODER["model.encoder.model_name"]
    options = ["--model", "run/model.tar.gz", "--encoder-folder", encoder, "--threshold", "-99"]
    assert predict(write("a.txt", STORY), *options, "-o", "out.jsonl") == 0
    assert next(formats.read("out.jsonl")).clusters
    assert predict("a.txt", *options, "--singletons") == 1
    assert "error: a c2f model neither" in capsys.readouterr().err
    with pytest.raises(CorefError, match="has no stream"):
        load("run/model.tar.gz", encoder_folder=encoder).stream()


@pytest.mark.parametrize("name", ["in/a.txt", "in/b.jsonl"])
def test_a_file_of_the_input_folder_is_not_replaced(predict, capsys, name):
    write("in/a.txt", STORY), write("in/b.jsonl", line("own")), write("in/c.txt", STORY)
    before = Path(name).read_bytes()
    assert predict("in", "-o", name) == 1
    assert "both read and written" in capsys.readouterr().err
    assert Path(name).read_bytes() == before


def test_a_file_name_that_is_not_utf8_is_escaped(predict):
    write(os.fsdecode(b"in/caf\xe9.txt"), STORY), write("in/d.txt", STORY)
    assert predict("in", "-o", "out.jsonl") == 0
    assert ids("out.jsonl") == ["caf\\xe9", "d"]


def test_a_document_over_the_limit_on_words_is_skipped(predict, monkeypatch, capsys):
    monkeypatch.setattr("coref_plugin.limits.WORDS", 9)
    lines = json.dumps({"id": "long", "sentences": [["a"] * 10]}) + "\n" + line("short")
    assert predict(write("in.jsonl", lines), "-o", "out.jsonl") == 1
    assert ids("out.jsonl") == ["short"] and "over the limit" in capsys.readouterr().err


def test_bad_lines_are_reported_and_the_rest_is_done(predict, capsys):
    lines = ["[1]\n", line("a"), "{oops\n", "\n", '{"text": 3}\n', '{"text": "é"}\n', line("b")]
    assert predict(write("in.jsonl", "".join(lines).encode("latin-1")), "-o", "out.jsonl") == 1
    assert ids("out.jsonl") == ["a", "b"]
    *faults, summary = capsys.readouterr().err.splitlines()
    assert [fault.split(": ")[2] for fault in faults] == [f"in.jsonl:{n}" for n in (1, 3, 5, 6)]
    assert summary == "coref: documents written: 2, skipped: 4"


def test_a_bad_file_or_conll_document_does_not_stop_the_rest(predict, capsys):
    write("in/a.txt", "café".encode("latin-1"))
    write("in/b.txt", STORY)
    block = "#begin document ({0}); part 000\n{0} 0 0 Mira {1}\n\n#end document\n"
    write("in.conll", block.format("c", "(0") + block.format("d", "(0)"))
    assert predict("in", "in.conll", "-o", "out.jsonl") == 1
    assert ids("out.jsonl") == ["b", "d"]
    errors = capsys.readouterr().err
    assert "a.txt:1: this is not utf-8" in errors and "in.conll:2: " in errors


def test_an_older_output_stays_if_nothing_was_usable(predict):
    assert predict(write("in.jsonl", "{oops"), "-o", write("out.jsonl", line("old"))) == 1
    assert ids("out.jsonl") == ["old"]


def test_html_is_compared_with_gold(predict):
    write("in.jsonl", json.dumps({"text": STORY, "char_clusters": [[[0, 4], [10, 13]]]}))
    assert predict("in.jsonl", "--gold", "in.jsonl", "-o", "page.html") == 0
    assert "2 spurious" in Path("page.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["absent.txt"], "no such file"),
        (["in.txt", "-o", "in.txt"], "both read and written"),
        (["in.txt", "-o", "."], "is a folder"),
        (["in.txt", "--model", "absent"], "'absent' does not exist"),
        (["in.txt", "--from", "docx"], "cannot read the format"),
        (["in.txt", "--to", "resolved", "--language", "zh"], "English only"),
        (["in.txt", "--gold", "in.txt"], "goes with HTML"),
    ],
)
def test_mistakes_are_named_before_a_model_loads(predict, monkeypatch, capsys, arguments, message):
    monkeypatch.setattr(prediction, "load", None)
    write("in.txt", STORY)
    assert predict(*arguments) == 1
    assert message in capsys.readouterr().err


def corpus(count):
    """Three documents fill a part."""
    padding = " " * (parts.PART_CHARACTERS // 3)
    return write("in.jsonl", "".join(line(f"d{n}", STORY + padding) for n in range(count)))


def kill_at_the_third_part(predict, *arguments):
    def doomed():
        save = parts.Store.save

        def save_or_die(store, name, part):
            if len(os.listdir(store.folder)) == 2:
                (store.folder / name).write_text('{"documents": [')
                os.kill(os.getpid(), signal.SIGKILL)
            save(store, name, part)

        parts.Store.save = save_or_die
        predict(*arguments)

    process = multiprocessing.get_context("fork").Process(target=doomed)
    process.start()
    process.join()
    assert process.exitcode == -signal.SIGKILL
    assert not Path("out.jsonl").exists()


@pytest.mark.parametrize(
    ("change", "reused"), [("nothing", 6), ("a document", 3), ("an option", 0)]
)
def test_a_killed_run_reuses_only_what_is_still_right(predict, capsys, change, reused):
    kill_at_the_third_part(predict, corpus(10), "-o", "out.jsonl")
    if change == "a document":
        write("in.jsonl", Path("in.jsonl").read_text().replace("Mira", "Anna", 1))
    options = ["--singletons"] if change == "an option" else []
    assert predict("in.jsonl", "-o", "out.jsonl", *options) == 0
    errors = capsys.readouterr().err
    assert f"resumed: {reused} documents" in errors if reused else "resumed" not in errors
    predict("in.jsonl", *options)
    assert Path("out.jsonl").read_text() == capsys.readouterr().out


@pytest.mark.slow
def test_two_processes_under_torchrun_finish_a_killed_run(predict, fixture_archive, capsys):
    kill_at_the_third_part(predict, corpus(14), "-o", "out.jsonl")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    scripts = Path(sys.executable).parent
    launch = f"--nproc-per-node 2 --master-addr 127.0.0.1 --master-port {port} --no-python"
    arguments = ["predict", "in.jsonl", "-o", "out.jsonl", "--model", fixture_archive]
    run = subprocess.run(
        [scripts / "torchrun", *launch.split(), scripts / "coref", *arguments],
        env=os.environ | {"GLOO_SOCKET_IFNAME": "lo0" if sys.platform == "darwin" else "lo"},
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert run.returncode == 0, run.stderr
    assert run.stderr.count("resumed: 3 documents") == 2
    assert sorted(os.listdir()) == ["in.jsonl", "out.jsonl"]
    assert ids("out.jsonl") == [f"d{n}" for n in range(14)]
    predict("in.jsonl")
    assert Path("out.jsonl").read_text() == capsys.readouterr().out


def test_entities_are_a_table_whose_cells_are_no_formulas(predict, capsys):
    write("cast.txt", "Mira Rey, Mira\n")
    assert predict(write("a.jsonl", line("=1")), "--to", "entities", "--cast", "cast.txt") == 0
    assert capsys.readouterr().out.splitlines() == [
        "id,name,type,aliases,pronouns,count,first_offset",
        "'=1,Mira Rey,,Mira,her,2,0",
        "'=1,her bike,,,it,2,10",
    ]
    assert predict("a.jsonl", "--to", "entities", "--cast", "cast.txt", "-o", "cast.txt") == 1


def test_the_options_of_resolved_text(predict, capsys):
    write("chat.txt", "Ana: I like my bike.\nBo: I know.\n")
    assert predict("chat.txt", "--to", "resolved", "--speakers", "--descriptions") == 0
    assert capsys.readouterr().out == "Ana: Ana likes Ana's bike.\nBo: Bo knows.\n"
    assert predict(write("a.txt", STORY), "--to", "resolved", "--min-confidence", "1") == 0
    assert capsys.readouterr().out == STORY + "\n"
    assert predict("chat.txt", "--speakers") == 1
    assert "--to resolved" in capsys.readouterr().err


@pytest.mark.parametrize("least", ["95", "nan"])
def test_a_confidence_out_of_range_is_the_commands_fault_and_no_documents(predict, capsys, least):
    assert predict(write("a.txt", STORY), "--to", "resolved", "--min-confidence", least) == 1
    error = capsys.readouterr().err
    assert "from 0 to 1" in error and "skipped" not in error
