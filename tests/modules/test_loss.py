"""Each expected value is worked out from equations 1 to 5."""

from math import exp, inf, log

import pytest
import torch

from coref_plugin.modules.detectors import prune
from coref_plugin.modules.loss import JointLoss
from coref_plugin.modules.running_loss import RunningLoss
from coref_plugin.modules.supervision import Supervision


def links(scores, antecedents, counted=True):
    rows = torch.tensor([scores]), torch.tensor([antecedents]).float(), torch.tensor([counted])
    return JointLoss().links(*rows).item()


def test_mentions_follow_equations_4_and_5():
    loss = JointLoss().mentions(torch.tensor([2.0, -1.0]), torch.tensor([True, False]))
    assert loss.item() == pytest.approx(-log(exp(2) / (1 + exp(2))) - log(1 / (1 + exp(-1))))


def test_one_right_entity_follows_equation_2():
    assert links([2.0, 1.0], [0, 3]) == pytest.approx(-log(exp(1) / (1 + exp(2) + exp(1))))


def test_a_first_mention_belongs_to_the_dummy():
    assert links([2.0, -inf], [0, 0]) == pytest.approx(-log(1 / (1 + exp(2))))


def test_antecedents_in_two_entities_follow_equation_1():
    expected = -log((exp(2) * 3 / 4 + exp(1) * 1 / 4) / (1 + exp(2) + exp(1) + exp(-1)))
    assert links([2.0, 1.0, -1.0], [3, 1, 0]) == pytest.approx(expected)


def test_a_span_that_is_no_mention_follows_equation_3():
    assert links([2.0, 1.0], [0, 0], counted=False) == 0


def test_empty_slots_leave_the_gradient_finite():
    scores = torch.tensor([[0.0, -inf]], requires_grad=True)
    JointLoss().links(scores, torch.tensor([[1.0, 0.0]]), torch.tensor([True])).backward()
    assert scores.grad.tolist() == [[-0.5, 0.0]]


@pytest.mark.parametrize(
    "limit, threshold, kept", [(2, 0, [0, 3]), (4, 0, [0, 2, 3]), (4, None, [0, 2, 3, 4])]
)
def test_pruning_keeps_the_best_above_the_threshold(limit, threshold, kept):
    assert prune(torch.tensor([2.0, -3.0, 0.5, 1.0, 0.0]), limit, threshold).tolist() == kept


def test_antecedents_are_counted_where_the_model_put_them():
    a, b, c, d, stray = [(n, n) for n in range(5)]
    supervision = Supervision([[a, b, c, d]])
    first, unlabelled = supervision.antecedents([a, b, c], slot_ids=[0, 1, 2], joins=[0, 1, 1])
    assert first.tolist() == [[0, 0, 0], [1, 0, 0], [1, 1, 0]]
    assert unlabelled.tolist() == [[1, 1, 1], [0, 1, 1], [0, 0, 1]]
    # Entity 0 has been evicted.
    assert supervision.gold_joins([d, stray], slot_ids=[1, 3, 4]) == [0, 2]
    later, _ = supervision.antecedents([d, stray], [1, 3, 4], [0, 2])
    assert later.tolist() == [[2, 0, 0], [0, 0, 0]]


def test_a_running_loss_gives_the_gradient_of_its_sum():
    used, unused = torch.nn.Parameter(torch.tensor(3.0)), torch.nn.Parameter(torch.tensor(1.0))
    loss = RunningLoss([used, unused])
    loss.add(used**2)
    loss.add(5 * used)
    (loss.total() / 2).backward()
    assert (loss.total().item(), used.grad.item(), unused.grad.item()) == (24, 5.5, 0)
