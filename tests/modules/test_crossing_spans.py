import pytest
import torch

from coref_plugin.modules.crossing_spans import best_without_crossing

SPANS = [(a, b) for a in range(12) for b in range(a, min(a + 6, 12))]


@pytest.mark.parametrize("count", [1, 8, len(SPANS)])
@pytest.mark.parametrize("seed", range(5))
def test_a_span_is_kept_unless_it_crosses_a_better_one_that_is(seed, count):
    scores = torch.randn(len(SPANS), generator=torch.Generator().manual_seed(seed))
    expected = []
    for _, (a, b) in sorted(zip(scores.tolist(), SPANS), reverse=True):
        if not any(a < c <= b < d or c < a <= d < b for c, d in expected):
            expected.append((a, b))
    kept = best_without_crossing(torch.tensor(SPANS), scores, count)
    assert [SPANS[index] for index in kept] == sorted(expected[:count])
