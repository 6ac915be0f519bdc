"""SmoothQuant (Xiao et al. 2023): readies an encoder's linear maps for 8-bit inputs.

A few input dimensions are tens of times larger than the rest, and would use up all 8 bits.
"""

from collections import defaultdict
from collections.abc import Callable

import torch
from torch import Tensor, nn

from coref_plugin.encoders.adapters import linears
from coref_plugin.encoders.segmenter import Segmenter

# Any text shows which dimensions run large, for they are the same in all.
_SAMPLE = """“ Where were you ? ” Mira asked . Ivo , who had left the harbour at 9 , said that he
did n't know . The town council ( founded in 1901 ) paid $ 40 million for their ships , and it sold
them to us ; she was not pleased ! I think so ."""


def sample_ids(segmenter: Segmenter) -> Tensor:
    """(1, subword tokens) of a text to measure on."""
    segment = next(segmenter([_SAMPLE.split()]))
    return torch.tensor([segmenter.prefix + segment.subwords + segmenter.suffix])


@torch.no_grad()
def inputs(network: nn.Module, run: Callable[[], object]) -> dict[nn.Linear, Tensor]:
    """For each map that `run` uses: the (rows, dimensions) that it is given."""
    found = defaultdict(list)

    def record(linear: nn.Linear, given: tuple[Tensor, ...]) -> None:
        found[linear].append(given[0].flatten(0, -2))

    hooks = [linear.register_forward_pre_hook(record) for linear in linears(network)]
    run()
    for hook in hooks:
        hook.remove()
    return {linear: torch.cat(rows) for linear, rows in found.items()}


def scales_for_peaks(rows: Tensor) -> Tensor:
    """What to divide a map's input and multiply its weight by, for inputs like `rows`.

    That moves half of each dimension's excess size into the weight.
    """
    peaks = rows.abs().amax(0)
    return (peaks / peaks.quantile(0.75).clamp(min=1e-6)).clamp(min=1).sqrt()


def scales_for_norms(weight: Tensor, rows: Tensor) -> Tensor:
    """The same, where the norms of weights and of centred inputs set the step, not their peaks.

    The product of the two norms is least when each dimension is as large on both sides.
    """

    def padded(squares: Tensor, share: float) -> Tensor:
        return squares + share * squares.mean() + 1e-12

    # A dimension that is quiet on so short a sample may not be so on another text.
    return (padded(rows.var(0, correction=0), 0.3) / padded(weight.square().mean(0), 0.01)) ** 0.25
