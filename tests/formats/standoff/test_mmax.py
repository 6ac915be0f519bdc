import shutil

import pytest
from reading import ids, only, refusal, saved, strings

WORDS = "Ivo built a boat . He sails it ; the mast creaks".split()


def project(folder, name="boat", words="basedata", **levels):
    """Each markable is its span and its attributes. They are numbered from 1."""
    rows = "".join(f'<word id="word_{n}">{word}</word>\n' for n, word in enumerate(WORDS, 1))
    saved(folder, f"{words}/{name}_words.xml", f"<words>\n{rows}</words>")
    for level, markables in levels.items():
        rows = "".join(
            f'<markable id="markable_{n}" span="{span}" {attributes}/>\n'
            for n, (span, attributes) in enumerate(markables, 1)
        )
        saved(folder, f"markables/{name}_{level}_level.xml", f"<markables>\n{rows}</markables>")
    return folder


def in_sets(attribute):
    spans = ["word_1", "word_3..word_4", "word_6", "word_8"]
    return [(span, f'{attribute}="set_{n % 2}" topic="set_9"') for n, span in enumerate(spans)]


CHAINS = [["Ivo", "He"], ["a boat", "it"]]


@pytest.mark.parametrize(
    "level, attribute", [("coref", "coref_class"), ("np", "member"), ("anaphora", "coref_chain")]
)
def test_sets_under_any_name_on_any_level(tmp_path, caplog, level, attribute):
    project(tmp_path, pos=[("word_2", 'tag="VBD"')], **{level: in_sets(attribute)})
    assert strings(only(tmp_path)) == CHAINS
    assert "'topic' attributes ignored (see --relation): 4" in caplog.text
    assert len(only(tmp_path, relations=["topic"]).clusters) == 1


def test_pointers_within_and_across_levels(tmp_path, caplog):
    main = [
        ("word_6", 'antecedent="markable_2"'),
        ("word_1", 'antecedent="empty"'),
        ("word_8", 'antecedent="things:markable_1"'),
        ("word_10,word_11", 'antecedent="markable_3" type="bridging"'),
        ("word_7", 'antecedent="markable_1;markable_3" bridging_antecedent="markable_1"'),
    ]
    project(tmp_path, main=main, things=[("word_3..word_4", ""), ("word_12", "")])
    assert strings(only(tmp_path)) == [*CHAINS, ["sails"], ["the mast"]]
    assert "bridging, or have several targets: 2" in caplog.text


def test_the_project_says_where_its_files_are(tmp_path):
    project(tmp_path, words="text", coref=in_sets("coref_set"))
    (tmp_path / "text/boat_words.xml").rename(tmp_path / "text/b.xml")
    shutil.move(tmp_path / "markables", tmp_path / "levels")
    saved(tmp_path, "boat.mmax", "<mmax_project><words>b.xml</words></mmax_project>")
    paths = "<basedata_path>text\\</basedata_path><markable_path>levels/</markable_path>"
    saved(tmp_path, "common_paths.xml", f"<common_paths>{paths}</common_paths>")
    assert strings(only(tmp_path)) == strings(only(tmp_path / "boat.mmax")) == CHAINS


def test_a_document_whose_name_starts_anothers(tmp_path):
    project(tmp_path, "a", np=[("word_1", 'member="set_1"')])
    project(tmp_path, "a_2", np=in_sets("member"))
    assert sorted(ids(tmp_path)) == ["a", "a_2"]
    assert strings(only(tmp_path / "basedata/a_words.xml")) == [["Ivo"]]


def test_words_with_no_markables_are_refused(tmp_path):
    assert "no level of markables" in refusal(project(tmp_path)).cause
