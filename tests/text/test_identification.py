import pytest

import coref_plugin
from coref_plugin.archive import unpacking
from coref_plugin.inference import resolver
from coref_plugin.text.identification import language_of, other_language
from coref_plugin.text.tokenise import tokenise

GERMAN = "Anna hat ihr Fahrrad verkauft, weil sie es nicht mehr brauchte."


@pytest.mark.parametrize(
    ("text", "code"),
    [
        (GERMAN, "de"),
        ("Marie a vendu son vélo parce qu'elle n'en avait plus besoin.", "fr"),
        ("Анна продала свой велосипед, потому что он ей больше не нужен.", "ru"),
        ("Anna sold her bike, as she no longer needed it.", None),
        ("printer broken again, needs new toner cartridge asap", None),
        ("Jürgen Müller met Françoise Lefèvre.", None),
    ],
)
def test_only_what_is_plainly_another_language(text, code):
    assert other_language(tokenise(text).words) == code


def test_a_bundled_model_says_so_once_and_a_users_own_never(fixture_archive, monkeypatch, caplog):
    coref_plugin.load(fixture_archive)(GERMAN)
    assert "English" not in caplog.text
    for module in resolver, unpacking:
        monkeypatch.setattr(module, "bundled", lambda: {"english": fixture_archive})
    list(coref_plugin.load("english").pipe([GERMAN, GERMAN]))
    assert caplog.text.count("not to be English (de)") == 1
    assert "`multilingual`" in caplog.text


@pytest.mark.parametrize(
    ("text", "code"),
    [
        (GERMAN, "de"),
        ("Kari solgte sykkelen sin. Hun trengte den ikke lenger.", "nb"),
        ("María vendió su bicicleta.", "es"),
        ("小明卖了他的自行车。", "zh"),
        ("철수는 자전거를 팔았다.", "ko"),
        ("Mira sold her bike.", "en"),
        ("printer broken again", "en"),
        ("", "en"),
        ("12 + 3", "en"),
    ],
)
def test_auto_gives_a_language_that_has_a_tokeniser(text, code):
    assert language_of(text, "auto") == code
    assert language_of(text, "fr") == "fr"


def test_auto_tokenises_by_the_texts_own_rules():
    text = "Marie a vendu son vélo parce qu'elle n'en avait plus besoin."
    assert tokenise(text, language="auto") == tokenise(text, language="fr") != tokenise(text)
