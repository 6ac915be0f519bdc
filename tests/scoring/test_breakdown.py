import numpy as np
import pytest

from coref_plugin.document import Document
from coref_plugin.scoring.breakdown import by_length, by_link_type
from coref_plugin.scoring.counts import count_clusters
from coref_plugin.scoring.mention_types import mention_types


@pytest.mark.parametrize(
    ("phrase", "expected"),
    [
        ("She", "pronominal"),
        ("this", "pronominal"),
        ("US", "proper"),
        ("old Mrs. Quill 's", "proper"),
        ("Ada , who rowed", "proper"),
        ("the mayor of Leeds", "nominal"),
        ("Ada 's boat", "nominal"),
        ("her sister", "nominal"),
    ],
)
def test_mention_types(phrase, expected):
    words = ["and", *phrase.split()]
    span = (1, len(words) - 1)
    assert mention_types(Document("d", [words]), [span]) == {span: expected}


def test_a_capital_that_only_opens_a_sentence_makes_no_name():
    document = Document("d", [["Ada", "likes", "boats"], ["Boats", "float"]])
    assert mention_types(document, [(0, 0), (3, 3)]) == {(0, 0): "proper", (3, 3): "nominal"}


def test_links_are_scored_by_the_types_of_both_ends():
    words = [["Ada", "she", "her", "pilot", "Bo"]]
    ada, she, her, pilot, bo = ((i, i) for i in range(5))
    gold = Document("d", words, [[ada, she, her, pilot], [bo]])
    predicted = Document("d", words, [[ada, she, bo], [her, pilot]])
    found = {
        link: (row["recall"], row["precision"], row["gold_links"])
        for link, row in by_link_type([(gold, predicted)]).items()
    }
    assert found == {
        "nominal-nominal": (0, 0, 0),
        "nominal-pronominal": (0.5, 1, 2),
        "nominal-proper": (0, 0, 1),
        "pronominal-pronominal": (0, 0, 1),
        "pronominal-proper": (0.5, 0.5, 2),
        "proper-proper": (0, 0, 0),
    }


def test_lengths_fall_in_the_range_that_they_open():
    gold = [[(0, 0), (1, 1)]]
    counts = np.stack([count_clusters(gold, guess) for guess in (gold, [], gold, gold)])
    assert by_length([63, 64, 1152, 9000], counts) == [
        {"min_words": 0, "max_words": 63, "documents": 1, "conll": 1},
        {"min_words": 64, "max_words": 127, "documents": 1, "conll": 0},
        {"min_words": 1152, "max_words": None, "documents": 2, "conll": 1},
    ]
