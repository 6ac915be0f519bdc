import pytest
import torch

from coref_plugin.training.linear_decay import LinearDecay


def test_only_a_group_with_a_warmup_rises_first():
    groups = [{"params": [torch.zeros(1)], "warmup": 0.2}, {"params": [torch.zeros(1)], "lr": 20}]
    optimizer = torch.optim.AdamW(groups, lr=10)
    scheduler = LinearDecay(optimizer, num_epochs=2, num_steps_per_epoch=5)
    rates = []
    for step in range(1, 11):
        scheduler.step_batch(step)
        rates.append([group["lr"] for group in optimizer.param_groups])
        if step % 5 == 0:
            scheduler.step()
    warmed, plain = zip(*rates)
    assert warmed == pytest.approx([0, 5, 8, 7, 6, 5, 4, 3, 2, 1])
    assert plain == pytest.approx(range(20, 0, -2))
