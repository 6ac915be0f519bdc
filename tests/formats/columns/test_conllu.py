import pytest
from reading import CORPORA, SAMPLES, only, read, refusal, saved, strings

from coref_plugin import formats
from coref_plugin.document import Document


def rows(*triples):
    return "".join(f"{n}\t{word}\t_\t_\t_\t_\t_\t_\t_\t{misc}\n" for n, word, misc in triples)


def test_mentions_that_start_or_end_on_an_empty_node_shrink(tmp_path):
    text = rows(
        ("0.1", "_", "Entity=(a-x"),
        (1, "sells", "_"),
        (2, "bread", "Entity=a)(b-x"),
        ("2.1", "_", "Entity=b)"),
        (3, "daily", "_"),
    )
    assert strings(only(saved(tmp_path, "a.conllu", text))) == [["sells bread"], ["bread"]]


def test_ids_restart_in_each_document(tmp_path):
    text = "".join(f"# newdoc id = {n}\n" + rows((1, n, "Entity=(1-x)")) for n in "ab")
    assert read(saved(tmp_path, "a.conllu", text)) == [
        Document(name, [[name]], [[(0, 0)]]) for name in "ab"
    ]


@pytest.mark.parametrize(
    "row, cause",
    [
        (rows((2, "b", "Entity=(e1")), "never closed"),
        (rows((2, "b", "Entity=e1)")), "never opened"),
        (rows((2, "b", "Entity=e1")), "not a run of brackets"),
        (rows((2, "b", "Entity=(e1[1/2])")), "lacks its last part"),
        (rows((2, "b", "Entity=(e1[2/2])")), "no part 1"),
        (rows(("2-3", "b", "Entity=(e1)")), "multiword"),
        (rows(("two", "b", "_")), "word number"),
        ("2\tb\t_\n", "has 3"),
    ],
)
def test_errors_name_the_line(tmp_path, row, cause):
    error = refusal(saved(tmp_path, "a.conllu", rows((1, "a", "_")) + row))
    assert error.line == 2 and cause in error.cause


def test_written_entity_ids_are_unique_in_the_file(tmp_path):
    documents = [Document(name, [["my", "boat"]], [[(0, 0)], [(0, 1)]]) for name in "ab"]
    formats.write(documents, tmp_path / "a.conllu")
    assert (
        (tmp_path / "a.conllu")
        .read_text()
        .endswith(
            "# newdoc id = b\n# global.Entity = eid-etype-head-other\n# sent_id = 2\n"
            "# text = my boat\n"
            "1\tmy\t_\t_\t_\t_\t0\troot\t_\tEntity=(e4--1(e3--1)\n"
            "2\tboat\t_\t_\t_\t_\t1\tdep\t_\tEntity=e4)\n\n"
        )
    )


def test_universal_anaphora(caplog):
    sale, crossing = read(SAMPLES / "anaphora.CONLLUA")
    assert sale.clusters == [[(1, 1), (10, 10)], [(5, 6), (12, 12)]]
    assert sale.speakers == ["Mira"] * 8 + ["Ivo"] * 6
    # The barn's Min counts within its sentence.
    assert strings(crossing) == [["Old Tobin Lane"], ["Tobin Lane Farm"], ["barn"]]
    (warning,) = caplog.messages
    assert "minimum span: 2" in warning and "non-referring markables dropped: 1" in warning


def test_a_speaker_holds_for_a_turn_and_else_for_a_sentence(tmp_path):
    comments = [
        "# turn_id = 1\n# speaker = A\n",
        "",
        "# speaker = B\n# turn_id = 2\n",
        "",
        "# turn_id = 3\n",
    ]
    text = "".join(f"{comment}{rows((1, 'a', '_'))}\n" for comment in comments)
    assert only(saved(tmp_path, "a.conllu", text)).speakers == ["A", "A", "B", "B", ""]
    text = text.replace("turn_id", "note")
    assert only(saved(tmp_path, "a.conllu", text)).speakers == ["A", "", "B", "", ""]


@pytest.mark.parametrize(
    "sample", [SAMPLES / "anaphora.CONLLUA", CORPORA / "gum/dep/GUM_bio_sailor.conllu"]
)
def test_a_relative_of_conll_under_its_suffix(tmp_path, sample):
    assert read(saved(tmp_path, "a.conll", sample.read_text("utf-8"))) == read(sample)
