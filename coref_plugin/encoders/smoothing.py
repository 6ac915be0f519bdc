"""SmoothQuant (Xiao et al. 2023): readies an encoder's linear maps for 8-bit inputs.

A few input dimensions are tens of times larger than the rest, and would use up all 8 bits.
"""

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
def scales(network: nn.Module, run: Callable[[], object]) -> dict[nn.Linear, Tensor]:
    """For each map that `run` uses: what to divide its input and multiply its weight by.

    That moves half of each dimension's excess size into the weight.
    """
    found: dict[nn.Linear, Tensor] = {}

    def record(linear: nn.Linear, inputs: tuple[Tensor, ...]) -> None:
        peaks = inputs[0].abs().flatten(0, -2).amax(0)
        found[linear] = (peaks / peaks.quantile(0.75).clamp(min=1e-6)).clamp(min=1).sqrt()

    hooks = [linear.register_forward_pre_hook(record) for linear in linears(network)]
    run()
    for hook in hooks:
        hook.remove()
    return found
