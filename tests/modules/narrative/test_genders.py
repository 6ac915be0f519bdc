import pytest
import tiny

from coref_plugin.document import Document
from coref_plugin.models.stream import Options
from coref_plugin.modules.narrative.genders import Genders


@pytest.mark.parametrize(
    ("settled", "later", "linked"),
    [
        ("he", "she", False),
        ("he", "Mrs. Weston", False),
        ("Mr. Weston", "her", False),
        ("Mr. Weston", "Mr. Cole", False),
        ("Miss Bates", "Mrs. Bates", False),
        ("Miss Taylor", "Mrs. Weston", True),
        ("Mr. Weston", "him", True),
        ("Weston", "she", True),
    ],
)
def test_what_a_linker_that_links_everything_is_kept_from(settled, later, linked):
    model = tiny.model(narrative=True, name_bonus=0)
    stream = model.stream(Options(given_mentions=True, threshold=-20))
    for mention in settled, settled, settled, later:
        words = mention.split()
        stream.feed(Document("", [[*words, "ran"]], [[(0, len(words) - 1)]]))
    assert list(map(len, stream.found().clusters)) == ([4] if linked else [3, 1])


@pytest.mark.parametrize(
    ("text", "discouraged"),
    [
        ("Inés|Tariq|he", ["Inés"]),
        ("Inés|Tariq|her", ["Tariq"]),
        ("Inés|Łukasz|Søren|she", ["Łukasz", "Søren"]),
        ("Mrs. Rey|Dr. Tariq Aziz|him", ["Mrs. Rey"]),
        ("Lewis|Acme|she", []),  # with no woman to prefer, Lewis may be her surname
        ("Anna|Dr. Lewis|she", []),
        ("Anna|Sam|she", []),
        ("Tariq|Иван|he", []),
        ("he|Inés|Tariq", []),
    ],
)
def test_a_pronoun_prefers_a_given_name_of_its_gender(text, discouraged):
    mentions, words, spans = text.split("|"), [], []
    for mention in map(str.split, mentions):
        spans.append((len(words), len(words) + len(mention) - 1))
        words += mention
    scores = Genders().bars(words, spans, list(range(len(spans)))).sum(0)
    assert [mention for mention, score in zip(mentions, scores) if score < 0] == discouraged
