import multiprocessing

import pytest
import torch
from allennlp.common import Params
from allennlp.training.metrics import Metric

from coref_plugin.document import Document
from coref_plugin.models.metric import CorefScores

GOLD = Document("d", [list("abcd")], [[(0, 0), (1, 1)], [(2, 2)], [(3, 3)]])
EMPTY = Document("d", GOLD.sentences)


def test_scores_add_up_until_reset():
    metric = CorefScores()
    metric(GOLD, GOLD)
    assert set(metric.get_metric().values()) == {1}
    metric(GOLD, EMPTY)
    scores = metric.get_metric(reset=True)
    assert (scores["coref_recall"], scores["coref_precision"]) == (0.5, 1)
    assert scores["exact_match_f1"] == pytest.approx(2 / 3)
    assert set(metric.get_metric().values()) == {0}


@pytest.mark.parametrize(("setting", "recall"), [(True, 1), (False, 1), ("drop-predicted", 0.5)])
def test_the_singleton_setting_comes_from_a_config(setting, recall):
    metric = Metric.from_params(Params({"type": "coref_scores", "singletons": setting}))
    metric(GOLD, GOLD)
    assert metric.get_metric()["mention_recall"] == recall


def test_a_run_without_a_mention_says_so(caplog):
    metric = CorefScores()
    metric.get_metric(reset=True)
    assert not caplog.text
    metric(GOLD, EMPTY)
    metric.get_metric(reset=True)
    assert "predicted no mention at all, against 4" in caplog.text


def score_shard(rank, store, predictions, results):
    torch.distributed.init_process_group("gloo", f"file://{store}", world_size=2, rank=rank)
    metric = CorefScores()
    for predicted in predictions:
        metric(GOLD, predicted)
        metric.get_metric()
    results.put(metric.get_metric(reset=True)["coref_recall"])


def test_uneven_shards_give_every_process_the_same_total(tmp_path):
    context = multiprocessing.get_context("fork")
    results = context.Queue()
    for rank, shard in enumerate([[GOLD, GOLD, GOLD], [EMPTY]]):
        arguments = (rank, tmp_path / "store", shard, results)
        context.Process(target=score_shard, args=arguments, daemon=True).start()
    assert [results.get(timeout=60) for _ in range(2)] == [0.75, 0.75]
