from pathlib import Path

import pytest
from reading import counts, read, refusal

from coref_plugin import formats

pytestmark = pytest.mark.corpora


@pytest.mark.parametrize(
    "path, format, expected",
    [
        ("litbank#train", None, (80, 6755, 169456, 23218, 6344, 4635)),
        ("litbank#dev", None, (10, 927, 20438, 3053, 776, 563)),
        ("litbank#test", None, (10, 880, 20638, 2832, 807, 565)),
        ("gum#train", None, (177, 10224, 177410, 49649, 25758, 18750)),
        ("gum#dev", None, (30, 1575, 28119, 7897, 3940, 2838)),
        ("gum#test", None, (30, 1464, 28397, 7927, 4319, 3225)),
        ("gum/coref/ontogum", None, (237, 237, 233926, 30719, 7026, 10)),
        ("narc#train", "corefud", (284, 13001, 201841, 61195, 43799, 39121)),
        ("narc#dev", "corefud", (31, 1317, 21658, 6446, 4504, 3984)),
        ("narc#test", "corefud", (31, 1354, 20637, 6342, 4512, 4021)),
        ("openboek", None, (9, 5709, 103522, 23633, 8925, 6638)),
        ("preco_sample", None, (3, 63, 1056, 347, 225, 182)),
        ("semeval2010_sample", "semeval", (1, 11, 151, 20, 10, 5)),
    ],
)
def test_counts(corpora, path, format, expected):
    assert counts(read(f"{corpora}/{path}", format)) == expected


@pytest.mark.parametrize(
    "path",
    [
        "litbank#dev",
        "gum#dev",
        "gum/coref/gum",
        "gum/coref/ontogum/conll/GUM_letter_flood.conll",
        "narc#dev",
        "narc#test",
        "openboek/coref/ConanDoyle_SherlockHolmesDeAgraSchat.conll",
        "preco_sample",
        "semeval2010_sample",
    ],
)
def test_round_trips(corpora, path, tmp_path):
    def kept(documents):
        return [(d.id, d.sentences, sorted(map(sorted, d.clusters)), d.speakers) for d in documents]

    documents = read(corpora / path)
    for format in "conll", "conllu", "jsonl":
        # A document whose header has no name is named after its file.
        copy = tmp_path / f"{Path(path).stem.replace('#', '_')}.{format}"
        formats.write(documents, copy)
        assert kept(read(copy)) == kept(documents)


def test_the_skeleton_is_refused(corpora, tmp_path):
    (path,) = (corpora / "conll2012_skeleton_sample").glob("*.conll")
    assert "skeleton" in refusal(path, "ontonotes").cause
    filled = tmp_path / "a.v4_gold_conll"
    filled.write_text(path.read_text().replace("[WORD]", "word"))
    documents, _, *rest = counts(read(filled))
    assert (documents, *rest) == (1, 135, 24, 7, 0)


@pytest.mark.parametrize("path", ["litbank#dev", "gum#dev"])
def test_each_entity_has_a_type(corpora, path):
    types = [name for document in read(corpora / path) for name in document.cluster_types]
    assert None not in types and {"person", "place", "organization", "object"} <= set(types)


def test_litbank_in_brat_has_the_clusters_of_its_conll(corpora):
    def letters(document):
        words = [word.replace("--", "—") for word in document.words]  # as raw text is read
        return sorted(sorted("".join(words[a : b + 1]) for a, b in c) for c in document.clusters)

    for path in sorted((corpora / "litbank/coref/brat").glob("*.ann"))[:5]:
        (conll,) = read(corpora / f"litbank/coref/conll/{path.stem}.conll")
        assert letters(*read(path)) == letters(conll)


@pytest.mark.parametrize("folder", ["tests-corefud", "tests-ua"])
def test_every_corefud_scorer_case_is_read(corpora, folder):
    paths = list((corpora / "scorer_cases/corefud/tests" / folder).rglob("*.key"))
    without_mentions = {path.name for path in paths if not read(path)[0].clusters}
    # Each mention of that case is split, and has no minimum span.
    assert paths and without_mentions <= {"TC-Q.key"}
