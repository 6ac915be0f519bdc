"""Dropout that a CPU can afford."""

import torch
from torch import Tensor, nn

_MASKS = 64


class RowDropout(nn.Module):
    """Each row takes one of a few fresh masks.

    torch draws its random numbers on one thread, and one draw for each number in a document's
    vectors costs more than the layer that they feed.
    """

    def __init__(self, rate: float) -> None:
        super().__init__()
        self._rate = rate

    def forward(self, rows: Tensor) -> Tensor:
        if not self.training or not self._rate:
            return rows
        masks = nn.functional.dropout(rows.new_ones(_MASKS, rows.size(-1)), self._rate)
        chosen = torch.randint(_MASKS, rows.shape[:-1], device=rows.device)
        return rows * nn.functional.embedding(chosen, masks)
