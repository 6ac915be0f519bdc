"""What kind of thing an entity is, learned beside coreference from corpora that say so."""

from collections.abc import Sequence

import torch
from allennlp.common import FromParams
from torch import Tensor, nn

_UNKNOWN = -100  # the target that cross entropy passes over


class EntityTypes(nn.Module, FromParams):
    """Gives each mention one of `names`. A gold type that is not among them teaches nothing."""

    def __init__(self, span_dim: int, names: list[str], loss_weight: float = 0.3) -> None:
        super().__init__()
        self.names = names
        self._loss_weight = loss_weight
        self.classifier = nn.Linear(span_dim, len(names))
        for parameter in self.classifier.parameters():  # so that a trained model is not jolted
            nn.init.zeros_(parameter)

    def forward(self, mentions: Tensor) -> Tensor:
        """(mentions, names) probabilities."""
        return self.classifier(mentions).float().softmax(1)

    def loss(self, mentions: Tensor, gold: Sequence[str | None] | Tensor) -> Tensor:
        """`gold` has a name for each mention, or a teacher's probabilities."""
        if not isinstance(gold, Tensor):
            numbers = [self.names.index(name) if name in self.names else _UNKNOWN for name in gold]
            gold = torch.tensor(numbers, dtype=torch.long, device=mentions.device)
        logits = self.classifier(mentions).float()
        return self._loss_weight * nn.functional.cross_entropy(logits, gold, reduction="sum")
