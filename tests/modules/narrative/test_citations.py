import pytest
import torch

from coref_plugin.modules.narrative.citations import with_authors_whole
from coref_plugin.modules.nested_repeats import without_asides


def mentions(text, found):
    words = text.split()
    spans = torch.triu_indices(len(words), len(words)).T
    texts = [" ".join(words[first : last + 1]) for first, last in spans.tolist()]
    scores = with_authors_whole(words, spans, torch.tensor([found.get(t, -9.0) for t in texts]))
    kept = (scores > 0).nonzero().squeeze(1)
    rows = without_asides(words, spans[kept].tolist(), scores[kept].tolist())
    return [texts[kept[row]] for row in rows]


def test_the_authors_take_the_place_of_their_pieces_and_of_the_citation():
    found = {"Van Dyk": 2, "Van Dyk et al. ( 2017 )": 5, "al.": 3, "2017": 1}
    assert mentions("As Van Dyk et al. ( 2017 ) say", found) == ["Van Dyk et al.", "2017"]


def test_a_mention_around_the_authors_stays():
    found = {"work by Lee et al": 1, "Lee": 1, "al": 1, "Lee et al 's model": 2}
    wanted = ["work by Lee et al", "Lee et al", "Lee et al 's model"]
    assert mentions("work by Lee et al 's model", found) == wanted


@pytest.mark.parametrize("text", ["Ann et Bo", "et al. Ann", "Ann et", "Ann say et al."])
def test_any_other_et_changes_nothing(text):
    assert mentions(text, {"Ann": 1}) == ["Ann"]
