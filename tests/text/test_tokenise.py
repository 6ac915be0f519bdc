import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from reading import only, saved, strings
from spacy.tokens import Doc

from coref_plugin.errors import CorefError
from coref_plugin.formats.json.jsonl import from_json, to_json
from coref_plugin.text.languages import pipeline
from coref_plugin.text.tokenise import tokenise


@pytest.mark.parametrize(
    "text, language, sentences",
    [
        ("", "en", []),
        (" \n", "en", []),
        ("Mira left.  She\tran.", "en", ["Mira left .", "She ran ."]),
        ("Title\r\n\r\nMira\r\nran", "en", ["Title", "Mira ran"]),
        ('He left. "Go," I said.', "en", ["He left .", '" Go , " I said .']),
        ("他来了。她走了。", "zh", ["他 来 了 。", "她 走 了 。"]),
        ("他来了。她走了。", "en", ["他 来 了 。", "她 走 了 。"]),
        ("وصل عمر. هل نام؟", "ar", ["وصل عمر .", "هل نام ؟"]),
    ],
)
def test_sentences(text, language, sentences):
    assert [" ".join(words) for words in tokenise(text, language=language).sentences] == sentences


def test_offsets_count_characters():
    assert tokenise("🙂 Mira ran.").offsets == [(0, 1), (2, 6), (7, 10), (10, 11)]


def test_a_mention_is_never_cut_by_a_sentence_break():
    document = tokenise("We saw Go! Team play. It won.", char_clusters=[[(7, 15), (22, 24)]])
    assert strings(document) == [["Go ! Team", "It"]]
    assert len(document.sentences) == 2


def test_over_a_million_characters():
    text = ("extraordinarily" * 3 + " ") * 22_000
    document = tokenise(text)
    assert len(text) > 10**6 and document.offsets[-1][1] == len(text) - 1


def test_a_long_run_without_spaces_loses_nothing():
    assert "".join(tokenise("(a" * 5000).words) == "(a" * 5000


def test_no_is_norwegian_bokmal():
    assert tokenise("Hun gikk kl. 5.", language="no") == tokenise("Hun gikk kl. 5.", language="nb")


@pytest.mark.parametrize("drops_spaces", [False, True])
def test_korean_offsets(drops_spaces, monkeypatch):
    if drops_spaces:  # as spaCy's wrapper of MeCab does
        rules = pipeline("ko")
        monkeypatch.setattr(rules, "tokenizer", lambda text: Doc(rules.vocab, words=text.split()))
    text = " 미라는  집에\n\n갔다"
    assert tokenise(text, language="ko").offsets == [(1, 4), (6, 8), (10, 12)]


def test_an_unknown_language():
    with pytest.raises(CorefError, match="no tokeniser for the language 'english'"):
        tokenise("a", language="english")


def test_a_text_file_keeps_its_line_ends(tmp_path):
    document = only(saved(tmp_path, "note.txt", "\ufeffMira\r\nran"))
    assert (document.id, document.text, document.offsets) == (
        "note",
        "Mira\r\nran",
        [(0, 4), (6, 9)],
    )


@settings(derandomize=True, deadline=None, max_examples=100)
@given(st.text("ab.!'\"( \n\r\xa0\u200b🙂他", max_size=30), st.data())
def test_words_cover_the_text_and_mentions_keep_their_characters(text, data):
    start = data.draw(st.integers(0, len(text)))
    end = data.draw(st.integers(start, len(text)))
    document = tokenise(text, char_clusters=[[(start, end)]] if start < end else [])
    visible = "".join(text.replace("\u200b", "").split())
    assert "".join(document.words).replace("\u200b", "") == visible
    found = [text[a:b] for cluster in document.char_clusters for a, b in cluster]
    assert "".join(found) == text[start:end].strip()
    assert from_json(to_json(document)) == document


@pytest.mark.parametrize(
    "name", ["Sgt. Rey", "Lt. Col. Rey", "Ivo Rey Sr.", "Rey et al.", "Fig. 3"]
)
def test_an_abbreviation_in_a_name_ends_no_sentence(name):
    sentences = tokenise(f"We saw {name} there. It rained.").sentences
    assert sentences == [["We", "saw", *name.split(), "there", "."], ["It", "rained", "."]]


@pytest.mark.parametrize("pronoun", ["s/he", "S/he", "S/He", "S/HE", "(s)he", "(S)he", "(S)HE"])
def test_a_pronoun_of_either_gender_is_one_word(pronoun):
    assert tokenise(f'"{pronoun} signs," or {pronoun}.').words.count(pronoun) == 2


def test_a_dash_and_the_stop_after_a_pronoun_are_words():
    words = tokenise('"No!--I;--go," said I. Charles I. met J. I. Rey.').words
    assert " ".join(words) == '" No ! — I ; — go , " said I . Charles I. met J. I. Rey .'
