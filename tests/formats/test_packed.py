"""Gzipped files, zips, and folders that hold more than is read."""

import gzip
import shutil
import zipfile

import pytest
from reading import CORPORA, SAMPLES, ids, only, read, refusal, saved

from coref_plugin import formats, limits
from coref_plugin.errors import OverwriteError
from coref_plugin.formats import packed


def zipped(path, members):
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return path


@pytest.mark.parametrize(
    "sample",
    [
        *(SAMPLES / name for name in ("story.conll", "story.jsonl", "chains.tsv", "brat")),
        SAMPLES / "label_studio.json",
        CORPORA / "arrau/RST_DTreeBank/dev",
    ],
    ids=lambda sample: sample.name,
)
def test_gzipped_or_packed_is_the_same(tmp_path, sample):
    folder = tmp_path / "export"
    folder.mkdir()
    (shutil.copytree if sample.is_dir() else shutil.copy)(sample, folder / sample.name)
    root = folder / sample.name if sample.is_dir() else folder
    expected = read(root)
    for kind in "zip", "gztar":
        assert read(shutil.make_archive(tmp_path / "a", kind, root.parent, root.name)) == expected
    for file in [file for file in root.rglob("*") if file.is_file()]:
        file.with_name(f"{file.name}.gz").write_bytes(gzip.compress(file.read_bytes()))
    assert read(root) == expected
    for file in [file for file in root.rglob("*") if file.is_file() and file.suffix != ".gz"]:
        file.unlink()
    assert read(root) == expected


@pytest.mark.parametrize("name", ["a.jsonl.gz", "a.conll.gz", "a.conllu.GZ"])
def test_writing_gzip(tmp_path, name):
    for path in tmp_path / name, tmp_path / name[:-3]:
        formats.convert(SAMPLES / "story.conll", path)
    assert gzip.decompress((tmp_path / name).read_bytes()) == (tmp_path / name[:-3]).read_bytes()


def test_damage_and_limits_are_reported(tmp_path, monkeypatch):
    (tmp_path / "a.conll.gz").write_bytes(gzip.compress(b"a -\n" * 99)[:-9])
    assert "gzipped file is damaged" in refusal(tmp_path / "a.conll.gz").cause
    assert "cannot be unpacked" in refusal(saved(tmp_path, "a.zip", "text")).cause
    error = refusal(zipped(tmp_path / "b.zip", {"in/a.conll": "a -\nb (0\n"}))
    assert (error.path, error.line) == (f"{tmp_path}/b.zip/in/a.conll", 2)
    assert (
        refusal(zipped(tmp_path / "c.zip", {"a": "", "b": ""}), "brat").path == f"{tmp_path}/c.zip"
    )
    with pytest.raises(OverwriteError):
        formats.convert(tmp_path / "b.zip", tmp_path / "b.zip", "jsonl")
    monkeypatch.setattr(packed, "UNPACKED_BYTES", 5)
    assert "over the limit" in refusal(tmp_path / "b.zip").cause
    monkeypatch.setattr(limits, "CHARACTERS", 100)
    (tmp_path / "a.txt.gz").write_bytes(gzip.compress(b"a \n" * 9999))
    assert "over the limit" in refusal(tmp_path / "a.txt.gz").cause


def test_an_inception_project_gives_each_document_once(tmp_path, caplog):
    chains, relations = ((SAMPLES / name).read_bytes() for name in ("chains.tsv", "relations.tsv"))
    members = {
        "exportedproject.json": "{}",
        "source/a.tsv": "as imported",
        "annotation/a.tsv/ivo.tsv": "not curated",
        "curation/a.tsv/CURATION_USER.tsv": chains,
        "annotation/b.txt/INITIAL_CAS.tsv": "as imported",
        "annotation/b.txt/ivo.zip": zipped(tmp_path / "i.zip", {"ivo.tsv": relations}).read_bytes(),
        "annotation/b.txt/mira.tsv": "a second opinion",
    }
    assert ids(zipped(tmp_path / "project.zip", members)) == ["a", "b"]
    assert "other annotators' files ignored, as none is curated: 1" in caplog.text


def test_files_that_a_folder_leaves_out_are_counted(tmp_path, caplog):
    for name in "a.conll", "b.txt", "c.txt", "d.pdf", "README.md":
        saved(tmp_path, name, "a (0)\nb (0)")
    assert only(tmp_path).id == "a"
    (warning,) = caplog.messages
    assert ".txt files left out, as this is read as conll: 2; .pdf files" in warning
    assert ".md" not in warning


def test_a_text_without_its_ann_file_is_counted(tmp_path, caplog):
    shutil.copytree(SAMPLES / "brat", tmp_path, dirs_exist_ok=True)
    saved(tmp_path, "other.txt", "a")
    assert ids(tmp_path) == ["story"] and "as this is read as brat: 1" in caplog.text


def test_one_damaged_file_does_not_hide_a_folders_format(tmp_path):
    (tmp_path / "a.jsonl.gz").write_bytes(gzip.compress(b'{"sentences": []}')[:20])
    saved(tmp_path, "b.jsonl", '{"sentences": []}')
    assert ids(tmp_path, skip_bad=True) == ["b_0"]


@pytest.mark.parametrize(
    "name, text, warns",
    [
        ("a.conllu", "1\ta" + "\t_" * 8, True),
        ("a.conll", "a -", True),
        ("a.jsonl", '{"sentences": [["a"]], "clusters": []}', True),
        ("a.jsonl", '{"sentences": [["a"]]}', False),
        ("a.txt", "a", False),
    ],
)
def test_annotation_with_no_mention_says_so(tmp_path, caplog, name, text, warns):
    only(saved(tmp_path, name, text), with_text=True)
    assert not caplog.messages
    only(tmp_path / name)
    assert ("no mention" in caplog.text) == warns
