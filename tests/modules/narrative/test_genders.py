import pytest
import tiny

from coref_plugin.document import Document
from coref_plugin.models.stream import Options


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
