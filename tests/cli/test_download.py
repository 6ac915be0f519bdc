"""Against a server on loopback, which serves the fixtures as GitHub serves a commit."""

import io
import tarfile
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from reading import CORPORA, ids, read

from coref_plugin.cli.main import main

LITBANK = "/dbamman/litbank/archive/3e50db0ffc033d7ccbb94f4d88f6b99210328ed8.tar.gz"
FOLDS = "/dbamman/lrec2020-coref/archive/e30de53743d36d1ea2c9e7292c69477fa332713c.tar.gz"
GUM = "/amir-zeldes/gum/archive/72ce5ac14978a324c2fd18d49484e65292cbe316.tar.gz"


def packed(folder, place, *extras):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        archive.add(CORPORA / folder, f"top/{place}".rstrip("/"))
        for name in extras:
            archive.addfile(tarfile.TarInfo(f"top/{name}"))
    return buffer.getvalue()


@pytest.fixture
def served():
    return {
        LITBANK: packed("litbank/coref", "coref", "README.md", "events/a.txt"),
        FOLDS: packed("litbank/litbank_tenfold_splits", "data/litbank_tenfold_splits"),
        GUM: packed("gum", "", "README.md", "LICENSE.txt", "dep/../../../outside.txt"),
    }


@pytest.fixture
def download(served, tmp_path, monkeypatch):
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            body = served.get(self.path, b"")
            self.send_response(200 if body else 404)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.chdir(tmp_path)
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        mirror = f"http://127.0.0.1:{server.server_port}"
        yield lambda *arguments: main(["download", *arguments, "--mirror", mirror])
        server.shutdown()


def test_litbank_comes_with_its_folds_and_licence(download, tmp_path, capsys):
    assert download("litbank") == 0
    assert ids("data/litbank#dev", fold=1) == ["4_the_letter_brat"]
    (letter,) = read("data/litbank#dev", fold=1)
    assert letter.cluster_types == ["person", "person", "place"]
    assert not (tmp_path / "data/litbank/events").exists()
    out, err = capsys.readouterr()
    assert "CC BY 4.0" in out and err == ""


def test_gum_stays_inside_its_folder(download, tmp_path, capsys):
    assert download("gum", "-o", "here") == 0
    assert ids("here#dev") == ["GUM_news_bridge"]
    assert [path.name for path in tmp_path.iterdir()] == ["here"]
    assert "CC BY-NC-SA" in capsys.readouterr().out


@pytest.mark.parametrize(
    "damage, message",
    [
        (lambda body: b"", "404"),
        (lambda body: body[:-6], "cut short"),
        (lambda body: b"<html>Sign in</html>", "damaged"),
        (lambda body: packed("gum", ""), "does not hold data/litbank_tenfold_splits"),
    ],
)
def test_a_failure_leaves_nothing(download, served, tmp_path, capsys, damage, message):
    served[FOLDS] = damage(served[FOLDS])
    assert download("litbank", "-o", "here") == 1
    assert message in capsys.readouterr().err and not list(tmp_path.iterdir())


def test_a_folder_in_use_is_left_alone(download, tmp_path, capsys):
    (tmp_path / "notes.txt").write_text("mine")
    assert download("gum", "-o", ".") == 1
    assert "there already" in capsys.readouterr().err
    assert (tmp_path / "notes.txt").read_text() == "mine"
