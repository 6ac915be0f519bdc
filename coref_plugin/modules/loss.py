"""Equations 1 to 5 of Xia and Van Durme (2021), as negative log likelihoods."""

import torch
from allennlp.common import FromParams
from torch import Tensor, nn


def with_dummy(scores: Tensor) -> Tensor:
    """Put the dummy entity, which scores 0, in column 0."""
    return nn.functional.pad(scores, (1, 0))


class JointLoss(nn.Module, FromParams):
    """-log P(E, M | x), summed over spans: `mentions` for P(M), and `links` for P(E | M)."""

    def __init__(self, mention_weight: float = 1.0) -> None:
        super().__init__()
        self._mention_weight = mention_weight

    def mentions(self, scores: Tensor, is_mention: Tensor) -> Tensor:
        """Equations 4 and 5, over every span and not only those that pruning keeps."""
        return self._mention_weight * nn.functional.binary_cross_entropy_with_logits(
            scores.float(), is_mention.float(), reduction="sum"
        )

    def links(
        self, scores: Tensor, antecedents: Tensor, counted: Tensor, unlabelled: Tensor | None = None
    ) -> Tensor:
        """Equations 1 to 3.

        `scores` and `antecedents` are (mentions, entities); the second says how many of the
        mention's gold antecedents the entity holds. With none, the dummy is right. A span that is
        not `counted` has M = 0, and so P(E | M) = 1. A partial annotation cannot tell the dummy
        from an entity that is `unlabelled`, so either is right.
        """
        log_probabilities = with_dummy(scores).log_softmax(dim=1)  # equation 2
        total = antecedents.sum(1, keepdim=True)
        shares = antecedents / total.clamp(min=1)
        if unlabelled is not None:
            shares = shares + (unlabelled & (total == 0))
        shares = torch.cat([(total == 0).float(), shares], dim=1)
        terms = (log_probabilities + shares.log()).masked_fill(shares == 0, -torch.inf)
        return -terms.logsumexp(dim=1).where(counted, 0).sum()  # equation 1
