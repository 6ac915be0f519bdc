"""Files as people save them, damaged files, and files past the limits."""

import random
import re
import shutil

import pytest
from reading import FIXTURES, SAMPLES, only, read, refusal, saved

from coref_plugin import formats, limits
from coref_plugin.errors import CorefError, FormatError

# What is read, in which format, and the file in it that is changed.
CASES = [
    ("corpora/litbank", "litbank", "1_the_ferry*"),
    ("corpora/gum", "corefud", "*kites*"),
    ("corpora/narc/UD_ALIGNED_bokmaal/train", "corefud", "av~01*"),
    ("corpora/ontonotes/conll-2012/v4/data/train/data/english", "ontonotes", "*gold_conll"),
    ("corpora/preco", "preco", "train.jsonl"),
    ("corpora/arrau", "arrau", "*1_coref_level.xml"),
    ("corpora/arrau", "arrau", "*2_words.xml"),
    ("corpora/sara", "sara", "boundaries/section1"),
    ("corpora/sara", "sara", "argument_placeholders/section1"),
    ("corpora/semeval", "semeval", "nl.train.txt"),
    ("formats", "ua", "*.CONLLUA"),
    ("formats", "brat", "*.ann"),
    ("formats", "webanno", "chains.tsv"),
    ("formats", "webanno", "relations.tsv"),
    ("formats/label_studio.json", "label_studio", None),
    ("formats/story.jsonl", "jsonl", None),
]


def untabbed(row):
    """A word that holds a space needs its tabs."""
    return row if "10 000" in row else row.replace("\t", "  ")


SAVES = {
    "BOM": lambda text: "\ufeff" + text,
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "spaces for tabs": lambda text: "\n".join(map(untabbed, text.split("\n"))),
    "no blank lines": lambda text: re.sub(r"\n\s*\n", "\n", text).rstrip("\n"),
    "extra blank lines": lambda text: "\n" + text.replace("\n", "\n \n"),
    "trailing spaces": lambda text: text.replace("\n", " \n"),
    "trimmed lines": lambda text: re.sub(r"[ \t]+\n", "\n", text),
}
PIECES = [
    *'()|-_#*[]{}<>&",;.\\ \t\n0',
    "9" * 30,
    "9" * 5000,
    "²",
    "null",
    "[]",
    "{}",
    "-1",
    "1e999",
    "\\ud800",
]


@pytest.fixture(params=CASES, ids=lambda case: f"{case[1]}-{case[2]}")
def case(request, tmp_path):
    name, format, pattern = request.param
    root = tmp_path / (FIXTURES / name).name
    (shutil.copytree if pattern else shutil.copy)(FIXTURES / name, root)
    return root, format, next(root.rglob(pattern)) if pattern else root


def test_the_way_of_saving_changes_nothing(case):
    root, format, file = case
    clean, text = read(root, format), file.read_text("utf-8")
    for name, save in SAVES.items():
        file.write_bytes(save(text).encode())
        assert read(root, format) == clean, name


def test_damage_ends_in_documents_or_in_our_error(case, caplog):
    root, format, file = case
    caplog.set_level("ERROR")
    text, draw = file.read_text("utf-8"), random.Random(0)
    for _ in range(60):
        tokens = re.findall(r"(?s)\w+|\s+|.", text)
        for _ in range(draw.randint(1, 3)):
            start = draw.randrange(len(tokens))
            tokens[start : start + draw.choice([0, 1, 1, 9])] = draw.choice(
                [[], [draw.choice(PIECES)], [draw.choice(tokens)]]
            )
        file.write_text("".join(tokens), "utf-8")
        try:
            documents = read(root, format)
        except FormatError as error:
            assert error.line and error.path.startswith(str(root)), error
            continue
        for document in documents:
            count = len(document.words)
            assert all(document.sentences) and all(document.clusters)
            assert all(0 <= first <= last < count for first, last in document.mentions)


@pytest.mark.parametrize("encoding, line", [("cp1252", 2), ("utf-16", 1), ("utf-16-le", 2)])
@pytest.mark.parametrize(
    "name, text",
    [("a.conll", "a -\nRené -"), ("a.txt", "a\nRené"), ("a.jsonl", ' \n{"text": "a René"}')],
)
def test_another_encoding_names_the_option(tmp_path, name, text, encoding, line):
    path = saved(tmp_path, name, text, encoding)
    error = refusal(path)
    assert error.line == line and "--encoding" in error.cause
    assert only(path, encoding=encoding).words == ["a", "René"]


def test_an_unknown_encoding():
    with pytest.raises(CorefError, match="no encoding 'utf-9'"):
        read(SAMPLES / "story.conll", encoding="utf-9")


def test_joined_files_with_a_bom_each(tmp_path):
    path = saved(tmp_path, "A.JSONL", '\ufeff{"sentences": [["a"]]}\n' * 2)
    assert len(read(path)) == 2


def test_reading_streams(tmp_path):
    documents = formats.read(saved(tmp_path, "a.conll", "a -\n#end document\nb (0\n"))
    assert next(documents).words == ["a"]
    with pytest.raises(FormatError):
        next(documents)


@pytest.mark.parametrize("limit", ["WORDS", "CHARACTERS"])
@pytest.mark.parametrize(
    "name", ["story.conll", "story.jsonl", "anaphora.CONLLUA", "brat", "chains.tsv"]
)
def test_limits(monkeypatch, name, limit):
    monkeypatch.setattr(limits, limit, 5)
    assert "over the limit" in refusal(SAMPLES / name).cause


def test_an_empty_file_is_reported(tmp_path, caplog):
    assert read(saved(tmp_path, "a.conll", "")) == []
    assert "no document" in caplog.text


def test_a_folder_of_several_formats_asks_for_one():
    assert "--from" in refusal(SAMPLES).cause


def test_what_archivers_add_to_a_folder_is_passed_over(tmp_path):
    for name in "a.conll", "._a.conll", "__MACOSX/a.conll", ".git/a.conll", "README.txt":
        saved(tmp_path, name, "a -")
    assert only(tmp_path).id == "a"
