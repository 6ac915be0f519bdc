"""A second look at likely spans, in the light of those that overlap them."""

import torch
from torch import Tensor, nn

_RELATIONS = 5
_MESSAGE_SIZE = 16


class SpanRescorer(nn.Module):
    """Spans scored one by one come in near twins: "Uncle" beside "Uncle William".

    Some that overlap are both right, such as "her" and "her aunt", so no fixed rule can choose.
    """

    def __init__(self, span_dim: int, hidden_size: int) -> None:
        super().__init__()
        self.message = nn.Linear(span_dim, _MESSAGE_SIZE)
        self.own = nn.Linear(span_dim, hidden_size)
        self.others = nn.Linear(_RELATIONS * (_MESSAGE_SIZE + 2) + 1, hidden_size, bias=False)
        self.output = nn.Linear(hidden_size, 1)
        nn.init.normal_(self.others.weight, std=0.2)
        nn.init.zeros_(self.output.weight)

    def forward(self, spans: Tensor, vectors: Tensor, scores: Tensor) -> Tensor:
        """(spans,): what to add to each score."""
        scores = scores.detach()
        related = _relations(spans) * scores.sigmoid()  # (relations, spans, others)
        lead = (scores - scores[:, None]).tanh()
        messages = nn.functional.pad(self.message(vectors), (0, 1), value=1.0)
        heard = torch.cat([related @ messages, (related * lead).sum(2, keepdim=True)], dim=2)
        others = torch.cat([heard.transpose(0, 1).flatten(1), (scores[:, None] / 3).tanh()], dim=1)
        return self.output(nn.functional.gelu(self.own(vectors) + self.others(others))).squeeze(1)


def _relations(spans: Tensor) -> Tensor:
    first, last = spans.unbind(1)
    starts, ends = first - first[:, None], last - last[:, None]  # the other's, less the span's
    overlap = (first <= last[:, None]) & (last >= first[:, None])
    return torch.stack(
        [
            (starts == 0) & (ends > 0),
            (starts == 0) & (ends < 0),
            (ends == 0) & (starts > 0),
            (ends == 0) & (starts < 0),
            overlap & (starts * ends > 0),  # they cross
        ]
    )
