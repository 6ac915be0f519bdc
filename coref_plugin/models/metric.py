"""The coreference scores as an AllenNLP metric."""

import logging

import torch
from allennlp.common.util import is_distributed
from allennlp.training.metrics import Metric

from coref_plugin.document import Document
from coref_plugin.scoring.counts import ROWS, count_clusters, measure, named, no_counts
from coref_plugin.scoring.overlap import singleton_setting

logger = logging.getLogger(__name__)


@Metric.register("coref_scores")
class CorefScores(Metric):
    """CoNLL, mention and exact-match scores that, unlike `ConllCorefScores`, count singletons.

    `singletons` is "count" (or True), "drop" (or False) or "drop-predicted".
    """

    supports_distributed = True

    def __init__(self, singletons: bool | str = True) -> None:
        self.singletons = singleton_setting(singletons)
        self.reset()

    def __call__(self, gold: Document, predicted: Document) -> None:
        self._counts += count_clusters(gold.clusters, predicted.clusters, self.singletons)

    def get_metric(self, reset: bool = False) -> dict[str, float]:
        """This process's running scores; with `reset`, the scores over all processes.

        Shards can differ in length, so an exchange after each batch would wait for ever.
        """
        counts = self._counts
        if reset:
            self.reset()
            if is_distributed():
                shards = [counts] * torch.distributed.get_world_size()
                torch.distributed.all_gather_object(shards, counts)
                counts = sum(shards, no_counts())
            _, gold, _, predicted = counts[ROWS.index("mentions")]
            if gold and not predicted:
                logger.warning(
                    "The model predicted no mention at all%s, against %d in the gold, so every "
                    "score is 0. That is usual in the first epochs; if it lasts, train for longer "
                    "or on more documents.",
                    "" if self.singletons == "count" else " (singletons aside)",
                    gold,
                )
        reported = {"coref": "conll", "mention": "mentions"}
        scores = {
            f"{prefix}_{part}": value
            for prefix, metric in reported.items()
            for part, value in named(measure(counts, metric)).items()
        }
        for metric in ("muc", "b_cubed", "ceaf_e", "exact_match"):
            scores[f"{metric}_f1"] = named(measure(counts, metric))["f1"]
        return scores

    def reset(self) -> None:
        self._counts = no_counts()
