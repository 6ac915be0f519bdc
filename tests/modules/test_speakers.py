"""The constraints hold for any model: the fixture has never seen a conversation."""

import re

import pytest

import coref_plugin
from coref_plugin import Document
from coref_plugin.models.stream import Options
from coref_plugin.modules import speakers
from coref_plugin.modules.memory import Eviction
from coref_plugin.text.tokenise import tokenise

WORDS = re.compile(r"\b(Ana|Bo|Cy|I|my|me|[Yy]ou|he|she)\b")
EAGER, SHY = -100.0, 100.0  # thresholds at which the model links everything, and nothing


@pytest.fixture(scope="module")
def resolver(fixture_archive):
    return coref_plugin.load(fixture_archive)


def spans(text):
    return [found.span() for found in WORDS.finditer(text)]


def strings(result):
    return [" ".join(mention.text for mention in cluster) for cluster in result.clusters]


def linked(resolver, text, threshold):
    return strings(resolver(text, mentions=spans(text), threshold=threshold))


@pytest.mark.parametrize("threshold", [EAGER, 0.0, SHY])
def test_i_is_the_speaker_and_you_the_other_of_two(resolver, threshold):
    text = "Ana: Did you take my bike, Bo?\nBo: I did. You let me.\nAna: I know."
    assert linked(resolver, text, threshold) == ["Ana my You Ana I", "you Bo Bo I me"]


def test_among_three_you_is_the_models_choice_but_never_the_speaker(resolver):
    text = "Ana: I ask you.\nBo: I know.\nCy: I see."
    assert linked(resolver, text, SHY) == linked(resolver, text, EAGER) == ["Ana I", "Bo I", "Cy I"]


def test_he_is_neither_party(resolver):
    assert linked(resolver, "Ana: I left.\nBo: Did he see me?", EAGER) == ["Ana I", "Bo me"]


def test_a_quoted_i_is_not_the_speaker_unless_the_whole_turn_is_in_quotes(resolver):
    text = 'Ana: It said "I quit" to me.\nBo: "I know."'
    assert linked(resolver, text, SHY) == ["Ana me", "Bo I"]


def test_you_in_a_mail_is_its_one_recipient(resolver):
    text = "From: Ana\nTo: Bo\nCc: Cy\nSubject: bike\n\nI told you."
    assert linked(resolver, text, SHY) == ["Ana I", "Bo you"]


def test_a_label_is_a_mention_though_the_detector_misses_it(resolver):
    result = resolver("Zed Oro: Why?\nQuill: So.\nZed Oro: Oh.", threshold=SHY, singletons=True)
    assert {"Zed Oro Zed Oro", "Quill"} <= set(strings(result))
    assert result.clusters[0].mentions[1].confidence == 1


def test_given_speakers_need_no_labels(resolver):
    document = Document("", [["I", "ran"]] * 4, speakers=[*"aabbaabb"])
    mentions = [(word, word) for word in (0, 2, 4, 6)]
    for threshold in EAGER, SHY:
        result = resolver(document, mentions=mentions, threshold=threshold)
        assert result.document.clusters == [[(0, 0), (4, 4)], [(2, 2), (6, 6)]]


@pytest.mark.parametrize("threshold", [EAGER, SHY])
def test_in_a_stream_the_first_you_is_whoever_answers(resolver, threshold):
    stream = resolver.stream(given_mentions=True, threshold=threshold)
    for speaker, text in ("x", "Did you see my bike? "), ("y", "I saw you. "), ("x", "Not me."):
        stream.feed(text, speaker=speaker, mentions=spans(text))
    assert strings(stream.result()) == ["you I", "my you me"]


def test_a_speaker_outlasts_eviction_and_the_state_stays_bounded(resolver, monkeypatch):
    monkeypatch.setattr(resolver._model, "eviction", Eviction(max_entities=1))
    monkeypatch.setattr(speakers, "_REMEMBERED", 4)
    stream = resolver._model.stream(Options(given_mentions=True, singletons=False))
    for number in range(10):
        text = f"Ana: I ran.\nBo: I sat.\nGuest {number}: Why?"
        stream.feed(tokenise(text, char_clusters=[[span] for span in spans(text)]))
    assert list(map(len, stream.found().clusters)) == [20, 20]
    assert len(stream._speakers._entities) == 4


@pytest.mark.parametrize("threshold", [EAGER, SHY])
def test_a_casts_aliases_join_and_its_members_never_do(resolver, threshold):
    cast = {"Ana": ["Miss Rey"], "Mr. Rey": []}
    text = "Ana met Mr. Rey. Poor Miss Rey left, and Mr. Rey sat."
    mentions = [found.span() for found in re.finditer(r"Ana|Mr. Rey|Poor Miss Rey", text)]
    result = resolver(text, mentions=mentions, cast=cast, threshold=threshold)
    assert strings(result) == ["Ana Poor Miss Rey", "Mr. Rey Mr. Rey"]


def test_an_alias_is_a_mention_and_its_entity_outlasts_eviction(fixture_archive):
    resolver = coref_plugin.load(fixture_archive)
    resolver._model.eviction = Eviction(max_entities=1)
    stream = resolver.stream(cast=[["Zed", "the quill"]], threshold=SHY)
    for part in "Zed ran. ", "Mira sold her bike. Ivo bought it. ", "It was the quill.":
        stream.feed(part)
    assert [(c.name, len(c)) for c in stream.result().clusters] == [("Zed", 2)]


def test_a_speaker_is_the_member_who_has_that_alias(resolver):
    text = "Ana: I am here.\nBo: Cy is late.\nCy: I know."
    result = resolver(text, mentions=spans(text), cast=[["Ana", "Cy"]], threshold=SHY)
    assert strings(result) == ["Ana I Cy Cy I"]
