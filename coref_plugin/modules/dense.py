"""A linear map that predicts through oneDNN where the CPU has AVX-512.

torch's own goes through MKL, which leaves those instructions unused on AMD and takes twice as long.
"""

import torch
from torch import Tensor, nn

_ONEDNN = (
    torch.backends.mkldnn.is_available() and torch.backends.cpu.get_cpu_capability() == "AVX512"
)
_FEWEST_PRODUCTS = 2**22  # below it, building and calling the kernel costs more than it saves
# oneDNN builds and keeps a kernel for each shape, so the rows are padded to one of a few sizes.
_SIZES_AN_OCTAVE = 4
_SMALLEST_STEP = 32


class Dense(nn.Linear):
    def forward(self, input: Tensor) -> Tensor:
        count = input.numel() // self.in_features
        predicts = not (torch.is_grad_enabled() or torch.is_autocast_enabled("cpu"))
        is_plain = input.is_cpu and input.dtype == torch.float32
        is_large = input.numel() * self.out_features >= _FEWEST_PRODUCTS
        if not (_ONEDNN and predicts and is_plain and is_large):
            return super().forward(input)
        rows = input.reshape(count, self.in_features)
        if spare := -count % max(2 ** (count.bit_length() - 1) // _SIZES_AN_OCTAVE, _SMALLEST_STEP):
            rows = nn.functional.pad(rows, (0, 0, 0, spare))
        output = torch.ops.mkldnn._linear_pointwise(rows, self.weight, self.bias, "none", [], "")
        return output[:count].view(*input.shape[:-1], self.out_features)
