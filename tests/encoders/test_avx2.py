import platform
import shutil

import pytest
import torch
from hypothesis import example, given, settings
from hypothesis import strategies as st
from onnx import TensorProto, helper, numpy_helper
from torch import nn

from coref_plugin.encoders import avx2
from coref_plugin.encoders.avx2 import export

needs_kernels = pytest.mark.skipif(not avx2.library(), reason="not built, or no AVX2")
quick = settings(max_examples=25, deadline=None, derandomize=True)


@pytest.fixture(autouse=True)
def _quiet(monkeypatch):
    monkeypatch.setenv("ORT_DISABLE_TELEMETRY", "1")
    with torch.no_grad():
        yield


def run(operator, first, *constants, threads=1):
    import onnxruntime

    named = [numpy_helper.from_array(t.numpy(), f"c{i}") for i, t in enumerate(constants)]
    node = helper.make_node(operator, ["x", *(t.name for t in named)], ["y"], domain="coref")
    x, y = (helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in "xy")
    graph = helper.make_graph([node], "test", [x], [y], named)
    versions = [helper.make_opsetid("", 20), helper.make_opsetid("coref", 1)]
    model = helper.make_model(graph, opset_imports=versions, ir_version=9)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.register_custom_ops_library(avx2.library())
    session = onnxruntime.InferenceSession(model.SerializeToString(), options)
    return torch.from_numpy(session.run(None, {"x": first.numpy()})[0])


def mapped(linear, inputs, sample=None, **options):
    sample = (
        torch.tensor([[1.0], [-1.0]]).expand(2, linear.in_features) if sample is None else sample
    )
    return run("Linear", inputs, *export.Linear(linear, sample).constants, **options)


def attended(q, k, v, scale, **options):
    found = run("Attention", q, k, v, torch.tensor([scale]), **options)
    by_head = (part.transpose(1, 2) for part in (q, k, v))
    return found, nn.functional.scaled_dot_product_attention(*by_head, scale=scale).transpose(1, 2)


def error(found, exact):
    """Of the worst row, so that a fault in one of them shows."""
    return ((found - exact).norm(dim=-1) / exact.norm(dim=-1)).max()


@pytest.mark.skipif(
    (platform.system(), platform.machine()) != ("Linux", "x86_64") or not shutil.which("gcc"),
    reason="they are built on x86-64 Linux, with a compiler",
)
def test_the_kernels_were_built():
    """An install goes on past an error in them."""
    assert avx2.library() or torch.backends.cpu.get_cpu_capability() == "DEFAULT"


@needs_kernels
@quick
@given(st.integers(1, 260), st.integers(1, 20), st.integers(2, 5), st.booleans())
@example(127, 9, 2, True)
def test_a_linear_map_of_any_shape_is_close(rows, strips, panels, bias):
    torch.manual_seed(0)
    linear, inputs = nn.Linear(32 * strips, 16 * panels, bias), torch.randn(1, rows, 32 * strips)
    found = mapped(linear, inputs, torch.randn(50, 32 * strips), threads=2)
    assert found.shape == (1, rows, 16 * panels) and error(found, linear(inputs)) < 0.05


@needs_kernels
@quick
@given(st.integers(1, 512), st.sampled_from([0, 0.01, 1]), st.booleans())
def test_inputs_that_point_the_way_of_the_weights_do_not_overflow(used, spread, mixed_signs):
    """That is the largest that a sum can be, and with equal sizes all round the same way."""
    torch.manual_seed(0)
    linear = nn.Linear(512, 16, bias=False)
    signs = torch.randn(16, 512).sign() if mixed_signs else 1
    linear.weight.copy_(signs * (1 + spread * torch.rand(16, 512)) * (torch.arange(512) < used))
    inputs = torch.cat([linear.weight, -linear.weight])
    assert error(mapped(linear, inputs), linear(inputs)) < 0.08


@needs_kernels
def test_dimensions_that_are_huge_and_steady_do_not_use_up_the_bits():
    torch.manual_seed(0)
    linear, steady = nn.Linear(256, 64), 1000.0 * (torch.arange(256) % 50 == 0)
    inputs, sample = torch.randn(2, 50, 256) + steady
    found = mapped(linear, inputs, sample)
    assert error(found - linear(steady), linear(inputs) - linear(steady)) < 0.05


@needs_kernels
def test_a_row_is_rounded_by_itself():
    torch.manual_seed(0)
    linear = nn.Linear(320, 32)
    inputs = torch.randn(4, 320) * torch.tensor([[1], [1e6], [0], [1e-30]])
    found = mapped(linear, inputs)
    assert torch.equal(found, torch.cat([mapped(linear, row[None]) for row in inputs]))
    assert error(found, linear(inputs)) < 0.05 and torch.equal(found[2], linear.bias)


@needs_kernels
@quick
@given(st.integers(1, 520), st.integers(1, 3), st.sampled_from([16, 32, 64, 128]), st.floats(0, 4))
@example(1, 1, 16, 1)
@example(512, 2, 64, 3)
def test_attention_of_any_shape_is_close(length, heads, size, sharpness):
    torch.manual_seed(0)
    q, k, v = torch.randn(3, 1, length, heads, size)
    assert error(*attended(q * sharpness, k, v, size**-0.5, threads=2)) < 0.02


@needs_kernels
@pytest.mark.parametrize(("query", "key"), [(0, 0), (9, 9), (9, -9)])
def test_even_attention_to_equal_values_does_not_overflow(query, key):
    ones = torch.ones(1, 500, 1, 64)
    assert error(*attended(query * ones, key * ones, -3 * ones, 0.125)) < 1e-4


@needs_kernels
def test_gelu_is_within_a_ten_thousandth():
    inputs = torch.cat([torch.linspace(-20, 20, 140_001), torch.tensor([-1e30, 1e30])])
    exact = nn.functional.gelu(inputs.double()).float()
    torch.testing.assert_close(run("Gelu", inputs, threads=2), exact, atol=1e-4, rtol=0)


@needs_kernels
def test_tensors_that_do_not_fit_are_refused():
    with pytest.raises(Exception, match="does not fit the weights"):
        mapped(nn.Linear(64, 16), torch.ones(3, 32))
    q = torch.ones(1, 5, 1, 16)
    with pytest.raises(Exception, match="of one shape"):
        attended(q, q[:, :4], q[:, :4], 1.0)
