"""Agreement in gender and number, learned from the pronouns that a corpus's entities have."""

from collections.abc import Sequence

import torch
from allennlp.common import FromParams
from torch import Tensor, nn

from coref_plugin.document import Span

_FLOOR = 2e-3  # bounds the penalty, so that strong evidence can outweigh it


class Agreement(nn.Module, FromParams):
    """Predicts which set of `pronouns` a mention or an entity takes, and scores a link by the
    chance that the two take the same. The words give training targets, and nothing in prediction.
    """

    def __init__(self, span_dim: int, pronouns: list[list[str]]) -> None:
        super().__init__()
        self._set_of = {word: number for number, words in enumerate(pronouns) for word in words}
        self.classifier = nn.Linear(span_dim, len(pronouns))
        self.weight = nn.Parameter(torch.tensor(1.5))
        for parameter in self.classifier.parameters():  # so that it starts with no effect
            nn.init.zeros_(parameter)

    def chances(self, vectors: Tensor) -> Tensor:
        """(rows, sets): that a mention or an entity takes each."""
        return self._logits(vectors).softmax(1)

    def forward(self, mentions: Tensor, entities: Tensor) -> Tensor:
        """(mentions, entities) scores for two tables of `chances`; 0 where nothing is known."""
        same = mentions @ entities.T
        odds = same.float() * self.classifier.out_features
        return self.weight * ((odds + _FLOOR) / (1 + _FLOOR)).log()

    def targets(self, words: Sequence[str], clusters: Sequence[Sequence[Span]]) -> Tensor:
        """(clusters, sets): each set's share of the cluster's pronouns, or zeros if it has none."""
        counts = [[0.0] * self.classifier.out_features for _ in clusters]
        for row, cluster in zip(counts, clusters, strict=True):
            for first, last in cluster:
                if first == last and (number := self._set_of.get(words[first].lower())) is not None:
                    row[number] += 1
        table = torch.tensor(counts).view(len(clusters), self.classifier.out_features)
        return table / table.sum(1, keepdim=True).clamp(min=1)

    def loss(self, mentions: Tensor, targets: Tensor) -> Tensor:
        return -(targets * self._logits(mentions).log_softmax(1)).sum()

    def _logits(self, vectors: Tensor) -> Tensor:
        return self.classifier(vectors).float()
