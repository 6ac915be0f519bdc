import os
from concurrent.futures import ThreadPoolExecutor

import pytest
import tiny
import torch
from transformers import AutoConfig, AutoModel, AutoTokenizer

from coref_plugin.encoders import int8, int8_export
from coref_plugin.encoders.encoder import TransformerEncoder


def encode(folder=tiny.ENCODER, in_int8=True, cached=False, words=("Mira", "ran")):
    encoder = TransformerEncoder(str(folder), [2]).eval()
    encoder.runtime = int8.Int8Runtime(encoder) if in_int8 else None
    with torch.no_grad():
        return encoder(list(encoder.segmenter([list(words)])), cached)[0]


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("COREF_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def test_a_damaged_cache_file_is_made_again_and_a_whole_one_is_not(cache, monkeypatch):
    expected = encode()
    (file,) = (cache / "int8").iterdir()
    whole, conversions = file.read_bytes(), []
    monkeypatch.setattr(int8, "convert", lambda _: conversions.append(1) or whole)
    middle = len(whole) // 2
    flipped = whole[:middle] + bytes([whole[middle] ^ 1]) + whole[middle + 1 :]
    for content, count in ((whole[:middle], 1), (flipped, 2), (whole, 2)):
        file.write_bytes(content)
        assert torch.equal(encode(), expected)
        assert (len(conversions), file.read_bytes()) == (count, whole)


def test_a_conversion_under_autocast_is_the_same(tmp_path, monkeypatch):
    with torch.autocast("cpu", torch.bfloat16):  # as when a teacher is first asked in training
        converted = encode()
    monkeypatch.setenv("COREF_CACHE", str(tmp_path / "other"))
    assert torch.equal(converted, encode())


def test_a_cache_that_cannot_be_written_only_warns(cache, caplog, monkeypatch):
    cache.write_text("a file, where a folder should be")
    monkeypatch.setenv("ORT_DISABLE_TELEMETRY", "true")
    torch.testing.assert_close(encode(), encode(in_int8=False, cached=True), atol=0.1, rtol=0)
    assert "each run will convert" in caplog.text and "without the cache" in caplog.text
    assert os.environ["ORT_DISABLE_TELEMETRY"] == "1"


@pytest.mark.slow
def test_a_local_attention_window_survives(tmp_path, kernels):
    tokenizer = AutoTokenizer.from_pretrained(tiny.ENCODER)
    sizes = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2, "pad_token_id": 0}
    config = AutoConfig.for_model(
        "modernbert", vocab_size=len(tokenizer), intermediate_size=32, local_attention=400, **sizes
    )
    torch.manual_seed(0)
    network = AutoModel.from_config(config)
    network.layers[0].attn.Wo.weight.data.zero_()  # the global layer
    for linear in (network.layers[1].attn.Wqkv, network.layers[1].attn.Wo):
        linear.weight.data.normal_(std=0.2)
    network.save_pretrained(tmp_path / "model")
    tokenizer.model_max_length = 512
    tokenizer.save_pretrained(tmp_path / "model")
    words = ["a"] * 250 + ["."] * 250
    exact, rounded = (encode(tmp_path / "model", each, words=words) for each in (False, True))
    assert (rounded - exact).norm() / exact.norm() < 0.05


def test_threads_are_left_as_they_were():
    before = torch.get_num_threads()
    torch.set_num_threads(2)
    try:
        runtime = int8.Int8Runtime(TransformerEncoder(tiny.ENCODER, [1]))
        assert list(runtime.ahead(lambda _: torch.get_num_threads(), range(3))) == [1, 1, 1]
        with ThreadPoolExecutor() as pool:
            assert torch.get_num_threads() == pool.submit(torch.get_num_threads).result() == 2
    finally:
        torch.set_num_threads(before)


@pytest.mark.parametrize(("min_size", "chosen"), [(32, "int8"), (256, "torch")])
def test_auto_takes_int8_where_it_pays_but_not_for_training(monkeypatch, min_size, chosen):
    monkeypatch.setattr(int8, "_MIN_HIDDEN_SIZE", min_size)
    model = tiny.model()
    assert model.runtime == "torch"
    model.set_runtime("auto")
    assert (model.runtime, model.encoder.runtime is None) == (chosen, chosen == "torch")


@torch.no_grad()
def test_rounded_weights_leave_the_mean_output_as_it_was():
    torch.manual_seed(0)
    linear, rows = torch.nn.Linear(64, 8), torch.randn(1, 30, 64) + 50 * torch.randn(64)
    exact = linear(rows)
    int8_export._smooth(linear, rows)
    error = linear(rows) - exact
    assert error.mean(1).abs().max() < 1e-3 < error.abs().max()
    steps = 64 * linear.weight / linear.weight.abs().amax(1, keepdim=True)
    torch.testing.assert_close(steps, steps.round(), atol=1e-3, rtol=0)
