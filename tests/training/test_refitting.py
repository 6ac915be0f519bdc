import multiprocessing

import pytest
import torch
from torch import nn

from coref_plugin.encoders.adapters import LowRank
from coref_plugin.encoders.units import Units
from coref_plugin.training.refitting import Surgeon


def watched(inputs, rank=2, gradients=None, closed=()):
    """A surgeon that has seen `inputs` go through a map of six units, and that map."""
    layer = nn.ModuleDict(
        {
            "attention": nn.ModuleDict({"self": nn.Identity()}),
            "intermediate": nn.ModuleDict({"dense": nn.Linear(3, 6)}),
            "output": nn.ModuleDict({"dense": (reader := nn.Linear(6, 3))}),
        }
    ).requires_grad_(False)
    layer.attention.self.attention_head_size = 1
    reader.weight.copy_(torch.eye(3).repeat(1, 2))
    update, units = LowRank(reader, rank), Units(layer, "units")
    units.gates.data[list(closed)] = 0
    surgeon = Surgeon(reader, update, units)
    reader.register_forward_pre_hook(units)
    reader.register_forward_hook(update)
    reader(inputs).backward(torch.randn(len(inputs), 3) if gradients is None else gradients)
    return surgeon, reader, units


@pytest.fixture
def inputs():
    torch.manual_seed(0)
    return torch.randn(3000, 6)


@torch.no_grad()
def error_after_closing(gates, surgeon, reader, units, inputs):
    before, closed = reader(inputs), torch.zeros(6, dtype=torch.bool)
    closed[gates] = True
    surgeon.refit(closed)
    units.gates[closed] = 0
    return (reader(inputs) - before).square().mean(0)


def test_a_large_unit_that_repeats_another_goes_before_a_small_one_that_is_new(inputs):
    inputs[:, 1] = inputs[:, 0]
    inputs[:, 5] *= 0.5
    first, second = watched(inputs)[0].costs(block=1).argsort()[:2].tolist()
    assert first in (0, 1) and second == 5


def test_a_unit_goes_first_if_the_loss_ignores_what_it_writes(inputs):
    surgeon, *_ = watched(inputs, gradients=torch.randn(3000, 3) * torch.tensor([1, 0, 1]))
    costs = surgeon.costs(block=2)
    assert set(costs.argsort()[:2].tolist()) == {1, 4} and costs[1] == costs[4]


def test_a_closed_unit_stands_in_for_none(inputs):
    inputs[:, 1] = inputs[:, 0] = 2 * inputs[:, 0]
    costs = watched(inputs, closed=[0])[0].costs(block=1)
    assert costs[0] == -torch.inf and costs.argmax() == 1


def test_the_units_that_stay_take_over_from_those_that_they_predict(inputs):
    inputs[:, 4], inputs[:, 5] = inputs[:, 0] - inputs[:, 1], inputs[:, 2]
    assert error_after_closing([4, 5], *watched(inputs), inputs).max() < 1e-3


def test_too_low_a_rank_is_spent_on_what_the_loss_depends_on(inputs):
    inputs[:, 4], inputs[:, 5] = 2 * inputs[:, 0], inputs[:, 1]
    gradients = torch.randn(3000, 3) * torch.tensor([1, 0.01, 1])
    errors = error_after_closing([4, 5], *watched(inputs, 1, gradients), inputs)
    assert errors.tolist() == pytest.approx([0, 4, 0], abs=0.3)


def test_padding_counts_for_nothing(inputs):
    gradients = torch.randn(3000, 3)
    padded = torch.cat([inputs, torch.full((500, 6), 9.0)])
    with_padding = watched(padded, gradients=nn.functional.pad(gradients, (0, 0, 0, 500)))[0]
    without = watched(inputs, gradients=gradients)[0]
    torch.testing.assert_close(with_padding.costs(1), without.costs(1), rtol=1e-3, atol=0)


def cost_shard(rank, store, surgeon, results):
    torch.set_num_threads(1)  # the parent's threads do not survive the fork
    torch.distributed.init_process_group("gloo", f"file://{store}", world_size=2, rank=rank)
    results.put(surgeon.costs(1).tolist())


def test_two_workers_find_the_costs_of_one_that_saw_both_shards(tmp_path, inputs):
    inputs[:1000, :3] *= 5
    gradients = torch.randn(3000, 3)
    context = multiprocessing.get_context("fork")
    results = context.Queue()
    for rank, shard in enumerate([slice(1000), slice(1000, None)]):
        surgeon = watched(inputs[shard], gradients=gradients[shard])[0]
        arguments = (rank, tmp_path / "store", surgeon, results)
        context.Process(target=cost_shard, args=arguments, daemon=True).start()
    alone = watched(inputs, gradients=gradients)[0].costs(1).tolist()
    assert results.get(timeout=60) == results.get(timeout=60) == pytest.approx(alone, rel=1e-3)
