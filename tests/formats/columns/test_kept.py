"""Other clusters written into a CoNLL file, with all else as it was."""

from dataclasses import replace

import pytest
import udapi
from reading import CORPORA, SAMPLES, ids, only, read, saved

from coref_plugin import formats
from coref_plugin.document import Document

TREEBANK = """\
# global.columns = ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC
# newdoc id = port
{declared}# sent_id = port-a
# text = Vint au vieux port
0.1	il	il	PRON	_	_	_	_	1:nsubj	{}
1	Vint	venir	VERB	_	_	0	root	0:root	_
2-3	au	_	_	_	_	_	_	_	_
2	à	à	ADP	_	_	5	case	_	_
3	le	le	DET	_	_	5	det	_	{}
3.1	_	_	X	_	_	_	_	5:dep	_
4	vieux	vieux	ADJ	_	_	5	amod	_	Case=x{}|Note=y
5	port	port	NOUN	_	_	1	obl	_	{}SpaceAfter=No

"""
GOLD = TREEBANK.format(
    "Entity=(1-person)",
    "Bridge=1<2|Entity=(2-place",
    "",
    "Entity=2)|",
    declared="# global.Entity = GRP-etype\n",
)


def rewritten(path, clusters, out):
    formats.write([replace(d, clusters=clusters, entity_types=None) for d in read(path)], out)
    return out.read_text("utf-8")


def entities(path):
    document = udapi.Document(str(path))
    assert all(len(tree.children) == 1 for tree in document.trees)
    return [[(m.head.form, len(m.words)) for m in e.mentions] for e in document.coref_entities]


@pytest.mark.parametrize("text", [GOLD, TREEBANK.format("_", "_", "", "", declared="")])
def test_conllu_keeps_all_but_coreference_and_takes_heads_from_the_tree(tmp_path, text):
    out = tmp_path / "out.conllu"
    assert rewritten(saved(tmp_path, "a.conllu", text), [[(2, 4), (3, 3)]], out) == TREEBANK.format(
        "_",
        "Entity=(e1--4",
        "|Entity=(e1--1)",
        "Entity=e1)|",
        declared="# global.Entity = eid-etype-head-other\n",
    )
    assert entities(out) == [[("port", 4), ("vieux", 1)]]


def test_udapi_takes_new_rows_too(tmp_path):
    crossing = Document("a", [["my", "old"], ["boat", "sank"]], [[(0, 0)], [(0, 2), (3, 3)]])
    formats.write([crossing, only(SAMPLES / "story.jsonl")], tmp_path / "a.conllu")
    assert entities(tmp_path / "a.conllu")[:2] == [[("my", 3), ("sank", 1)], [("my", 1)]]


COLUMNS = """\
# a remark
#begin document (mill); part 0
mill  0  0   Her  PRP$  (NP*   she  -  -  Ivo  *  (ARG0*  {}
# between rows
mill  0  1  mill    NN     *)    -  -  -  Ivo  *       *)  {}

#end document
# the end
"""


def test_conll_keeps_all_but_its_last_column(tmp_path):
    path = saved(tmp_path, "a.conll", COLUMNS.format("(7)", "-"))
    assert rewritten(path, [[(1, 1)]], tmp_path / "b.conll") == COLUMNS.format("-", "(0)")


@pytest.mark.parametrize(
    "before, after",
    [
        ("d\t0\t0\ta\t_\t(4)\nd\t0\t1\tb\t_\t\n", "d\t0\t0\ta\t_\t\nd\t0\t1\tb\t_\t(0)\n"),
        ("a\nb\n", "a\t-\nb\t(0)\n"),
        ("1-2\tab\t(4)\n1\ta\t_\n2\tb\t_\n", "1-2\tab\t-\n1\ta\t_\n2\tb\t(0)\n"),
        ("a\t(1) (2)\nb\t-\n", "a\t-\nb\t(0)\n"),
    ],
)
def test_cells_that_are_empty_missing_or_on_no_word(tmp_path, before, after):
    assert rewritten(saved(tmp_path, "a.conll", before), [[(1, 1)]], tmp_path / "b.conll") == after


def test_words_that_a_corpus_respells_are_written_as_they_were(tmp_path):
    path = next(CORPORA.rglob("daily_0001*gold_conll"))
    written = rewritten(path, [], tmp_path / "a.conll")
    assert [row.split()[:-1] for row in written.splitlines()] == [
        row.split()[:-1] for row in path.read_text("utf-8").splitlines()
    ]


@pytest.mark.parametrize(
    "suffix, text",
    [("conll", "a (0)"), ("conll", "# begin document \na (0)"), ("conllu", "1\ta" + "\t_" * 8)],
)
def test_nameless_files_keep_their_ids_when_joined(tmp_path, suffix, text):
    for name in "ab":
        saved(tmp_path, f"in/{name}.{suffix}", text)
    formats.convert(tmp_path / "in", tmp_path / f"out.{suffix}")
    assert ids(tmp_path / f"out.{suffix}") == ["a", "b"]


def test_a_document_that_has_changed_gets_new_rows(tmp_path, caplog):
    document = only(saved(tmp_path, "a.conllu", GOLD))
    document.sentences[0][0] = "Alla"
    formats.write([document], tmp_path / "b.conllu")
    assert only(tmp_path / "b.conllu") == document
    assert "without their other columns: 1" in caplog.text
