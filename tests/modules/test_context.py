import pytest
import tiny
import torch

from coref_plugin.encoders.int8_lstm import Int8Lstm
from coref_plugin.modules.context import Context


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("COREF_CACHE", str(tmp_path))


def context(seed=0, in_int8=True):
    torch.manual_seed(seed)
    made = Context(20, hidden_size=32, layers=2).eval()
    made.use_int8(in_int8)
    return made


@pytest.fixture
def segments():
    return torch.randn(58, 20, generator=torch.Generator().manual_seed(0)).split([50, 1, 7])


@torch.no_grad()
def test_int8_is_close_to_fp32_for_each_set_of_weights(segments):
    for seed in range(2):
        rounded, exact = (torch.cat(context(seed, each)(segments)) for each in (True, False))
        assert 0 < (rounded - exact).abs().max() < 0.05


@torch.no_grad()
def test_in_int8_no_segment_affects_another(segments):
    both_ways = context()._both_ways
    first, _, last = (each.repeat(1, 2)[:, :32] for each in segments)
    together = both_ways(0, torch.cat([100 * first, last]), [50, 7])
    assert torch.equal(together[50:], both_ways(0, last, [7]))


@torch.no_grad()
def test_a_second_load_converts_nothing(segments, monkeypatch):
    expected = context()(segments)
    monkeypatch.setattr(Int8Lstm, "_converted", lambda _: pytest.fail("converted again"))
    torch.testing.assert_close(context()(segments), expected, atol=0, rtol=0)


def test_training_reaches_the_lstm_and_prediction_sees_its_new_weights():
    model = tiny.model(runtime="int8")
    words = [torch.randn(5, model.encoder.get_output_dim())]
    (before,) = model.eval().context(words)
    model.train().context(words)[0].sum().backward()
    weight = model.context.leftward[0].weight_ih_l0
    assert weight.grad.any()
    weight.data.neg_()
    (after,) = model.eval().context(words)
    model.set_runtime("torch")
    assert (after - model.context(words)[0]).abs().max() < 0.1 < (after - before).abs().max()
