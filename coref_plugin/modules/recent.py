"""Attention over the last few mentions, which an entity's one vector has blurred together."""

import torch
from torch import Tensor, nn

from coref_plugin.modules.features import PairFeatures
from coref_plugin.modules.mentions import Mentions

_HEADS = 4
_HEAD_SIZE = 32


class RecentAttention(nn.Module):
    """Each mention attends to the `window` mentions before it, or to none of them."""

    output_dim = 2 * _HEADS

    def __init__(self, span_dim: int, window: int, features: PairFeatures) -> None:
        super().__init__()
        self._window = window
        self._features = features
        self.query = nn.Linear(span_dim, _HEADS * _HEAD_SIZE)
        self.key = nn.Linear(span_dim, _HEADS * _HEAD_SIZE)
        # The mention says what each feature is worth to it: "I" and "she" look in different places.
        self.feature_query = nn.Linear(span_dim, _HEADS * (features.dim + features.similarity))

    def forward(self, mentions: Mentions, recent: Mentions) -> tuple[Tensor, Tensor]:
        """(mentions, window, heads) weights, and the row of `recent + mentions` for each."""
        known = recent + mentions
        count, device = len(mentions), mentions.vector.device
        rows = torch.arange(count, device=device)[:, None] + len(recent)
        rows = rows - torch.arange(1, self._window + 1, device=device)  # (mentions, window)
        exists, rows = rows >= 0, rows.clamp(min=0)
        queries = self.query(mentions.vector).view(count, _HEADS, -1)
        keys = self.key(known.vector).view(len(known), _HEADS, -1)
        products = torch.einsum("mhd,khd->mkh", queries, keys) / _HEAD_SIZE**0.5
        features = self._features(
            mentions.place[:, None], mentions.keys[:, None], known.place[rows], known.keys[rows]
        )
        if self._features.similarity:
            cosines = (mentions.gist @ known.gist.T).gather(1, rows)
            features = torch.cat([features, 4 * cosines[..., None]], dim=2)
        logits = products.gather(1, rows[..., None].expand(-1, -1, _HEADS))
        logits = logits + features @ self.feature_query(mentions.vector).view(count, -1, _HEADS)
        logits = logits.float().masked_fill(~exists[..., None], -torch.inf)
        return nn.functional.pad(logits, (0, 0, 0, 1)).softmax(dim=1)[:, :-1], rows

    @staticmethod
    def describe(shares: Tensor) -> Tensor:
        """(pairs, output_dim) for the (pairs, heads) attention paid to an entity's mentions."""
        return torch.cat([2 * shares, (100 * shares).log1p() / 2], dim=1)
