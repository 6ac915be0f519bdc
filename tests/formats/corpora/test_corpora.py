"""Each corpus's fixture, in its native layout, with the traps of its format."""

import json
import shutil

import pytest
from reading import CORPORA, ids, only, read, refusal, saved, strings

SPLITS = ("train", "dev", "test")


def test_litbank_nests_and_crosses():
    ferry, orchard = read(f"{CORPORA}/litbank#train")
    assert ferry.clusters == [[(0, 0), (5, 5), (8, 13), (12, 12)], [(2, 6), (16, 16)], [(5, 6)]]
    assert orchard.clusters == [[(0, 2), (7, 7)], [(1, 3), (10, 10)]]


def test_litbank_folds():
    assert (
        ids(f"{CORPORA}/litbank#dev", fold=1)
        == ids(f"{CORPORA}/litbank#test")
        == ["4_the_letter_brat"]
    )
    assert ids(f"{CORPORA}/litbank/coref/conll#dev", "litbank") == ["3_the_lamp_brat"]
    assert "folds 0 to 9" in refusal(f"{CORPORA}/litbank#dev", fold=10).cause


def test_litbank_says_what_is_missing(tmp_path):
    shutil.copytree(CORPORA / "litbank", tmp_path / "a")
    (tmp_path / "a/coref/conll/2_the_orchard_brat.conll").unlink()
    assert refusal(f"{tmp_path}/a#train").line == 2
    shutil.rmtree(tmp_path / "a/litbank_tenfold_splits")
    assert "coref download litbank" in refusal(f"{tmp_path}/a#train").cause


def test_gum(caplog):
    kites, well = read(f"{CORPORA}/gum#train")
    assert kites.sentences[0] == ["I", "ca", "n't", "find", "my", "kite", "."]
    assert kites.clusters == [[(0, 0), (4, 4), (7, 7)], [(4, 5), (9, 9)], [(11, 12)]]
    assert kites.speakers == ["Mira"] * 7 + ["Ivo Brandt"] * 7
    assert (kites.genre, well.genre, well.speakers) == ("conversation", "fiction", None)
    assert "not in dep/: 1" in caplog.text and "words are masked: 1" in caplog.text
    assert ids(f"{CORPORA}/gum/dep#test", "corefud") == ["GUM_bio_sailor"]


def test_narc():
    first, _ = read(f"{CORPORA}/narc#train", "corefud")
    assert strings(first) == [
        ["En mann kom som frøs", "Han"],
        ["Han", "gjesten"],
        ["10 000 kroner"],
    ]


def test_a_corefud_release_has_its_splits_in_file_names(tmp_path):
    for split in "train", "dev":
        saved(tmp_path, f"CorefUD_Czech-X/cs_x-corefud-{split}.conllu", f"# newdoc id = {split}\n")
    assert ids(f"{tmp_path}#dev", "corefud") == ["dev"]
    assert "test split" in refusal(f"{tmp_path}#test", "corefud").cause


def test_ontonotes_english():
    first, second = read(f"{CORPORA}/ontonotes#train", language="en", merge=True)
    assert (first.id, second.id, first.genre) == (
        "bc/talk/00/talk_0001_0",
        "bc/talk/00/talk_0001_1",
        "bc",
    )
    assert first.sentences == [["I", "sold", "my", "boat", "."], ["Was", "it", "#1", "?"]]
    assert first.speakers == ["Mira_Holt"] * 5 + ["speaker#2"] * 4
    assert first.clusters == [[(0, 0), (2, 2)], [(2, 3), (6, 6)]]
    assert second.clusters == [[(0, 0), (3, 3), (5, 5)]]


def test_ontonotes_chinese_and_arabic():
    chinese = only(f"{CORPORA}/ontonotes#train", language="zh")
    assert strings(chinese) == [["小林", "他"], ["一 条 船", "它"]]
    arabic = only(f"{CORPORA}/ontonotes#train", language="ar")
    assert arabic.sentences == [
        ["اشترى", "سامي", "كتابا", "."],
        ["قرأ-", "-ه", "هو", "\u064f", "."],
    ]
    assert arabic.clusters == [[(1, 1), (6, 6)], [(2, 2), (5, 5)]]
    assert "found ar, en, zh" in refusal(CORPORA / "ontonotes", language="fr").cause


def test_ontonotes_joined_files_are_not_read_twice(tmp_path):
    shutil.copytree(CORPORA / "ontonotes", tmp_path / "a")
    shutil.copy(next(tmp_path.rglob("wire_0002*")), tmp_path / "a/dev.english.v4_gold_conll")
    assert ids(f"{tmp_path}/a#dev", language="en") == ["nw/wire/00/wire_0002_0"]


def test_ontonotes_skeletons_are_refused(tmp_path):
    shutil.copy(next(CORPORA.rglob("*_skel")), tmp_path)
    assert "skeleton" in refusal(tmp_path, "ontonotes").cause


def test_preco_counts_paragraph_breaks_before_dropping_them():
    document = read(f"{CORPORA}/preco#train")[0]
    assert document.sentences[1] == ["``", "It", "flies", "''", ",", "she", "told", "Ivo", "."]
    assert document.clusters == [[(0, 0), (11, 11)], [(2, 4), (7, 7)], [(13, 13)]]


def test_preco_holds_out_the_last_500(tmp_path):
    lines = [
        json.dumps({"id": n, "sentences": [["a"]], "mention_clusters": []}) for n in range(503)
    ]
    saved(tmp_path, "train.json", "\n\n".join(lines))
    saved(tmp_path, "dev.json", lines[7])
    train, dev, test = (ids(f"{tmp_path}#{split}") for split in SPLITS)
    assert (train, dev, test) == (["0", "1", "2"], [str(n) for n in range(3, 503)], ["7"])


def test_qbcoref():
    assert read(CORPORA / "qbcoref")[0].clusters == [[(0, 1), (7, 8)], [(3, 4)], [(10, 11)]]
    assert ids(f"{CORPORA}/qbcoref#dev") == ["question_3", "question_8"]


@pytest.mark.parametrize("corpus, folds", [("qbcoref", 5), ("sara", 7)])
def test_each_document_is_tested_once_and_no_fold_leaks(corpus, folds):
    everything, tested = sorted(ids(CORPORA / corpus)), []
    for fold in range(folds):
        train, dev, test = (ids(f"{CORPORA / corpus}#{split}", fold=fold) for split in SPLITS)
        assert sorted(train + dev + test) == everything and len(dev) == len(everything) // folds
        tested += test
    assert sorted(tested) == everything


def test_arrau(caplog):
    document = only(f"{CORPORA}/arrau#train")
    assert list(map(len, document.sentences)) == [9, 6]
    assert strings(document) == [["buyer", "he"], ["Café & Co", "it"]]
    (warning,) = caplog.messages
    assert "reduced to their minimum span: 1" in warning and "no cluster dropped: 2" in warning
    assert only(next(CORPORA.rglob("*0001.header"))) == document
    # Its words are numbered from 11, and its folder is spelled Markables.
    assert only(f"{CORPORA}/arrau#dev").clusters == [[(0, 1), (4, 4)]]


def test_arrau_as_universal_anaphora(tmp_path):
    shutil.copy(CORPORA.parent / "formats/anaphora.CONLLUA", tmp_path / "RST_dev.CONLLUA")
    assert ids(f"{tmp_path}#dev", "arrau") == ["sale", "crossing"]


@pytest.mark.parametrize(
    "xml, line, cause",
    [
        (
            '<!DOCTYPE w [\n<!ENTITY e SYSTEM "note.txt">]><w><word id="a">&e;</word></w>',
            2,
            "entity",
        ),
        ('<!DOCTYPE w [<!ENTITY e "x">]><w><word id="a">&e;</word></w>', 1, "entity"),
        ('<!DOCTYPE w SYSTEM "words.dtd">\n<w><word id="a">&e;</word></w>', 2, "entity"),
        ("\n\n<w>\n<word></w>", 4, "not valid XML"),
        pytest.param("<w>" * 2000, 1, "limit of 1,000", id="nested"),
    ],
)
def test_xml_is_read_without_entities_or_dtds(tmp_path, xml, line, cause):
    saved(tmp_path, "note.txt", "private")
    saved(tmp_path, "words.dtd", '<!ENTITY e "private">')
    error = refusal(saved(tmp_path, "a_words.xml", xml))
    assert error.line == line and cause in error.cause


def test_sara():
    joined, inner, _ = read(CORPORA / "sara/sara_v2/argument_placeholders/section1", "sara")
    assert joined.id == "section1/1(a)"
    assert joined.text == "(a) An owner pays a levy if-\nthe levy falls on such owner."
    assert joined.char_clusters == [[(4, 12), (47, 58)], [(18, 24), (29, 37)]]
    assert strings(inner) == [["the owner"], ["a boat"]]


def test_sara_without_annotation(tmp_path):
    saved(tmp_path, "statutes/source/section1", "§1.")
    assert "only SARA v2" in refusal(tmp_path, "sara").cause


@pytest.mark.parametrize(
    "language, clusters",
    [
        ("ca", [["Núria Solà", "ella"], ["una barca", "La"]]),
        ("es", [["Inés Muñoz", "su"], ["la tienda", "ella"], ["Vende pan"]]),
        ("it", [["Niccolò", "Lui"], ["la città", "ci"]]),
        ("nl", [["René", "Zijn"], ["een fiets", "hem"], ["Zijn zus"]]),
    ],
)
def test_semeval(language, clusters):
    document = only(f"{CORPORA}/semeval#train", language=language)
    assert strings(document) == clusters
    assert len(document.sentences) == 2 and "_" not in document.words


def test_semeval_italian_saved_as_utf8(tmp_path):
    path = saved(tmp_path, "it.train.txt", next(CORPORA.rglob("it.train.txt")).read_text("latin-1"))
    assert only(path, encoding="utf-8").words[0] == "Niccolò"


def test_gap_marks_one_pronoun_and_two_names():
    assert sorted(map(sorted, strings(only(CORPORA / "gap/gap-development.tsv")))) == [
        ["Mira"],
        ["Odile", "she"],
    ]
