import numpy as np
import pytest

from coref_plugin.scoring.counts import count_clusters
from coref_plugin.study.dev_size import chosen_epoch, replay

GOLD = [[(0, 0), (1, 1)]]
COUNTS = {"1": count_clusters(GOLD, GOLD), "0": count_clusters(GOLD, [[(2, 2), (3, 3)]])}


def epochs(*outcomes):
    return np.array([[COUNTS[outcome] for outcome in epoch] for epoch in outcomes])


@pytest.mark.parametrize(("patience", "epoch"), [(None, 4), (3, 4), (2, 1), (1, 1)])
def test_patience_stops_the_search_and_a_tie_keeps_the_earlier_epoch(patience, epoch):
    assert chosen_epoch([0.1, 0.5, 0.5, 0.4, 0.9], patience) == epoch


def test_a_misleading_dev_document_lowers_the_mean_and_the_agreement():
    # Alone, the first document prefers epoch 0 (test F1 0); any other choice is epoch 1 (F1 1).
    one, three, whole = replay(epochs("1000", "0111"), epochs("0", "1"), "conll", [1, 3], 400, None)
    share = one["agreement"] / 400
    assert share == pytest.approx(0.75, abs=0.06)
    assert (one["mean"], one["deviation"]) == pytest.approx((share, (share * (1 - share)) ** 0.5))
    assert three["agreement"] == 400
    assert whole == {
        "dev_documents": 4,
        "samples": 400,
        "mean": 1,
        "deviation": 0,
        "agreement": 400,
    }
