import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import tiny
import torch
import toy

import coref_plugin
from coref_plugin.archive.slim import slim
from coref_plugin.encoders import avx2, int8, int8_cache
from coref_plugin.encoders.converted import ConvertedEncoder
from coref_plugin.errors import CorefError

TEXT = "Mira sold her bike. Ivo bought it, and he thanked her."


def load(folder, archive="slim.tar.gz", runtime="int8"):
    return coref_plugin.load(folder / archive, runtime=runtime, encoder_folder=folder / "encoder")


def is_converted(resolver):
    return isinstance(resolver._model.encoder, ConvertedEncoder)


def answers(resolver):
    result = resolver(TEXT, conventions="all", singletons=True)
    return [(m.start, m.end, m.confidence) for cluster in result.clusters for m in cluster.mentions]


@pytest.fixture(scope="module")
def first_use(tmp_path_factory, conventions_archive):
    folder = tmp_path_factory.mktemp("converted")
    shutil.copytree(tiny.ENCODER, folder / "encoder")
    slim(conventions_archive, folder / "slim.tar.gz")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("COREF_CACHE", str(folder / "cache"))
        patch.setattr(int8, "_MIN_HIDDEN_SIZE", 1)
        assert not is_converted(load(folder))
        assert not is_converted(resolver := load(folder)), "nothing has been converted yet"
        return folder, answers(resolver)


@pytest.fixture
def warm(first_use, tmp_path, monkeypatch):
    shutil.copytree(first_use[0], tmp_path, dirs_exist_ok=True)
    monkeypatch.setenv("COREF_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(int8, "_MIN_HIDDEN_SIZE", 1)
    return tmp_path


def test_a_later_load_gives_exactly_what_the_first_did(warm, first_use):
    resolver = load(warm)
    assert is_converted(resolver) and is_converted(load(warm, runtime="auto"))
    assert first_use[1] and answers(resolver) == first_use[1]
    assert not is_converted(load(warm, runtime="torch"))


def test_it_imports_none_of_the_networks_of_transformers(warm):
    program = (
        "import sys, coref_plugin\n"
        "coref_plugin.load('slim.tar.gz', encoder_folder='encoder')('Mira ran.')\n"
        "print('transformers.modeling_utils' in sys.modules)"
    )
    done = subprocess.run([sys.executable, "-c", program], cwd=warm, capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("False\n", "")


@pytest.mark.parametrize("name", ["model.safetensors", "tokenizer.json"])
def test_an_encoder_that_was_damaged_since_is_refused(warm, name):
    file = warm / "encoder" / name
    content = file.read_bytes()
    file.write_bytes(content[: len(content) // 2] + bytes(len(content) - len(content) // 2))
    with pytest.raises(CorefError, match="encoder"):
        load(warm)


@pytest.mark.parametrize("suffix", ["json", "onnx"])
def test_a_damaged_cache_file_is_not_used(warm, suffix):
    file = max(int8_cache.folder().glob(f"*.{suffix}"), key=lambda each: each.stat().st_size)
    file.write_bytes(file.read_bytes()[:-1])
    assert not is_converted(load(warm))


def test_a_cpu_with_other_kernels_does_not_take_this_conversion(warm, monkeypatch):
    key = int8_cache.weights_key(load(warm, runtime="torch")._model.encoder)
    chosen = avx2.is_chosen()
    monkeypatch.setattr(avx2, "is_chosen", lambda: not chosen)
    assert int8_cache.find(key, "onnx") and not is_converted(resolver := load(warm))
    assert int8_cache.weights_key(resolver._model.encoder) != key


def test_other_adapters_or_settings_make_another_encoder(warm):
    shorter = {"model.encoder.segment_length": 20}
    toy.edited(warm / "slim.tar.gz", warm / "shorter.tar.gz", "config.json", shorter)
    assert load(warm, "shorter.tar.gz")._model.encoder.segmenter.length == 20

    weights = Path(warm, "weights.th")
    weights.write_bytes(toy.member(warm / "slim.tar.gz", "weights.th"))
    torch.save({n: t + n.endswith(".up") for n, t in torch.load(weights).items()}, weights)
    toy.repack(warm / "slim.tar.gz", warm / "tuned.tar.gz", {"weights.th": weights.read_bytes()})
    assert not is_converted(load(warm, "tuned.tar.gz"))


def test_a_cache_that_is_deleted_after_loading_is_named(warm):
    resolver = load(warm)
    shutil.rmtree(warm / "cache")
    with pytest.raises(CorefError, match="load it again"):
        answers(resolver)
