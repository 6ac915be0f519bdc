"""The entity update c' = alpha * x + (1 - alpha) * c, for a whole passage at once."""

import torch
from allennlp.common import Registrable
from torch import Tensor, nn

from coref_plugin.modules.mentions import Entities

_MAX_LOG_WEIGHT = 4.0


class Gate(nn.Module, Registrable):
    def forward(self, mentions: Tensor, before: Entities, members: Tensor) -> tuple[Tensor, Tensor]:
        """The vector and the weight of each mention's entity just after it has joined.

        `before` has that entity as it was ahead of the passage, or zeros if it is new.
        `members[i, k]` is whether mention k, no later than i, joins the same entity.
        """
        raise NotImplementedError


@Gate.register("feedforward")
class FeedForwardGate(Gate):
    """The paper's: alpha from one hidden layer over the mention and the entity."""

    def __init__(self, span_dim: int, hidden_size: int = 300) -> None:
        super().__init__()
        self.alpha = nn.Sequential(
            nn.Linear(2 * span_dim, hidden_size), nn.ReLU(), nn.Linear(hidden_size, 1), nn.Sigmoid()
        )

    def forward(self, mentions: Tensor, before: Entities, members: Tensor) -> tuple[Tensor, Tensor]:
        rank = members.sum(1)  # 1 for an entity's first mention in the passage
        numbers = torch.arange(len(mentions), device=mentions.device)
        previous = (members.tril(-1) * numbers).amax(1)
        is_new = (rank == 1) & (before.size == 0)
        # All entities take their first mention together, then their second, and so on.
        rounds = rank.argsort(stable=True).split(rank.bincount()[1:].tolist())
        vectors = before.vector
        for number, rows in enumerate(rounds):
            mention, entity = mentions[rows], vectors[previous[rows] if number else rows]
            alpha = self.alpha(torch.cat([mention, entity], dim=1)).masked_fill(
                is_new[rows, None], 1
            )
            vectors = vectors.index_copy(0, rows, alpha * mention + (1 - alpha) * entity)
        return vectors, before.weight + rank


@Gate.register("weighted_mean")
class WeightedMeanGate(Gate):
    """alpha = w(x) / (w(x) + the entity's weight so far), with w learned.

    The entity is then a weighted mean of its mentions, which takes one product and no loop.
    """

    def __init__(self, span_dim: int) -> None:
        super().__init__()
        self.log_weight = nn.Linear(span_dim, 1, bias=False)

    def forward(self, mentions: Tensor, before: Entities, members: Tensor) -> tuple[Tensor, Tensor]:
        log_weights = self.log_weight(mentions).float().T  # (1, mentions)
        shares = members * (_MAX_LOG_WEIGHT * (log_weights / _MAX_LOG_WEIGHT).tanh()).exp()
        weights = before.weight + shares.sum(1)
        sums = before.weight[:, None] * before.vector + shares @ mentions
        return sums / weights[:, None], weights
