"""A small trained layer over the encoder, which a frozen encoder needs and a tuned one does not."""

from collections.abc import Sequence

import torch
from allennlp.common import FromParams
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from coref_plugin.encoders.int8_lstm import Int8Lstm
from coref_plugin.modules.dense import Dense
from coref_plugin.modules.dropout import RowDropout

# A few dimensions of most encoders are huge and nearly constant. Dropping one would drown the rest.
_MAX_DEVIATIONS = 3.0
_LENGTH_STEP = 32  # oneDNN builds and keeps a kernel for each shape of an LSTM's input


class Context(nn.Module, FromParams):
    """A narrow projection, then `layers` residual BiLSTMs, each within one segment."""

    def __init__(
        self,
        input_dim: int,
        hidden_size: int = 256,
        layers: int = 1,
        input_dropout: float = 0.3,
        dropout: float = 0.3,
    ) -> None:
        super().__init__()
        self.projection = Dense(input_dim, hidden_size)
        self.norm = nn.LayerNorm(hidden_size)
        # Two one-way LSTMs stand in for a packed two-way one, for which a CPU has no fast kernel.
        self.rightward, self.leftward = (
            nn.ModuleList(
                nn.LSTM(hidden_size, hidden_size // 2, batch_first=True) for _ in range(layers)
            )
            for _ in range(2)
        )
        self._input_dropout = RowDropout(input_dropout)
        self._dropout = RowDropout(dropout)
        self._in_int8: list[Int8Lstm] = []

    def use_int8(self, wanted: bool) -> None:
        """For the LSTMs in prediction. Each is converted when it is first needed."""
        self._in_int8 = list(map(Int8Lstm, self.rightward, self.leftward)) if wanted else []

    def get_output_dim(self) -> int:
        return self.projection.out_features

    def forward(self, segments: Sequence[Tensor]) -> list[Tensor]:
        sizes = list(map(len, segments))
        vectors = self._project(torch.cat(list(segments)))  # (words, hidden)
        for layer in range(len(self.rightward)):
            vectors = vectors + 2 * self._both_ways(layer, self._dropout(vectors), sizes)
        return list(self._dropout(vectors).split(sizes))

    def _both_ways(self, layer: int, inputs: Tensor, sizes: list[int]) -> Tensor:
        if self._in_int8 and not self.training:
            return torch.cat(list(map(self._in_int8[layer], inputs.detach().split(sizes))))
        ahead = _run(self.rightward[layer], inputs.split(sizes))
        back = _run(self.leftward[layer], inputs.flip(0).split(sizes[::-1])).flip(0)
        return torch.cat([ahead, back], dim=1)

    def _project(self, rows: Tensor) -> Tensor:
        rows = nn.functional.layer_norm(rows, rows.shape[1:])
        rows = self._input_dropout(rows.clamp_(-_MAX_DEVIATIONS, _MAX_DEVIATIONS))
        return self.norm(self.projection(rows))


def _run(lstm: nn.Module, sequences: Sequence[Tensor]) -> Tensor:
    padded = pad_sequence(list(sequences), batch_first=True)
    outputs, _ = lstm(nn.functional.pad(padded, (0, 0, 0, -padded.size(1) % _LENGTH_STEP)))
    return torch.cat([rows[: len(each)] for rows, each in zip(outputs, sequences, strict=True)])
